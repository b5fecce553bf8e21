// What is happening, in a sentence, and the buttons for whatever the reader may do about it.

import { backs, suitOf } from "../felt/cards.js";
import { nameOf } from "../felt/names.js";
import { asideCards } from "../felt/result.js";
import { confirmThen } from "../page/app.js";
import { h } from "../page/dom.js";
import { field } from "../page/fields.js";
import { t } from "../page/language.js";
import { describeSanction, sanction } from "../people/sanctions.js";
import { topUpPrompt } from "../wallet/top-up.js";
import { awayWarning } from "./absence.js";
import { countdown } from "./countdown.js";
import { actionsOf } from "./hand.js";

const PACK_SIZE = 26;

/** A turn to reveal is the page's, and not the reader's. */
export const isYourTurn = ({ turn, you, status, seats, reveal }) =>
  status === "playing" &&
  turn?.seat === you &&
  !seats[you].left &&
  !reveal?.deadline &&
  !sanction("suspension");

/** The suspension that keeps the reader from moving at this table, if there is one. */
export const suspensionAt = ({ you, status }) =>
  you !== null && status === "playing" && sanction("suspension");

export function prompt(scene) {
  const { status, deal, turn, you, seats } = scene;
  if (status !== "playing") return t(`prompt.${status}`);
  if (seats[you]?.left) return t("prompt.left");
  if (suspensionAt(scene)) return describeSanction(suspensionAt(scene));
  if (seats[you]?.away) return awayWarning(scene);
  if (!deal) return scene.top_up ? topUpPrompt(scene) : t("prompt.shuffling");
  if (deal.taken) return t("event.trick_taken", { name: nameOf(scene, deal.taken.winner) });
  if (!isYourTurn(scene))
    return t(`prompt.their_${deal.phase}`, { name: nameOf(scene, turn.seat) });
  if (deal.phase === "bidding" && !deal.hand) return t("prompt.face_down");
  if (deal.phase !== "playing") return t(`prompt.${deal.phase}`);
  if (deal.trick.length === 0) return t("prompt.lead");
  const led = suitOf(deal.trick[0].card);
  return t(deal.hand.some((card) => suitOf(card) === led) ? `prompt.follow_${led}` : "prompt.any");
}

export function choices(scene, table) {
  const button = (action, label, kind) =>
    h("button", { key: label, class: kind, onclick: () => table.send(action) }, t(label));
  const bidKinds = { pass: null, melnais: "melnais" };
  const buttons = [
    actionsOf(scene, "resume").map((action) => button(action, "action.resume", "primary")),
    actionsOf(scene, "look").map((action) => button(action, "action.look", "primary")),
    actionsOf(scene, "bid").map((action) => {
      const kind = action.contract in bidKinds ? bidKinds[action.contract] : "primary";
      return button(action, `contract.${action.contract}`, kind);
    }),
    buryButton(scene, table),
    cutButton(scene, table),
  ];
  const { you, deal, seats } = scene;
  const isAway = seats[you]?.away && !seats[you].left && scene.status === "playing";
  const isDeclaring = you !== null && deal?.declarer === you && deal.phase === "playing";
  return h(
    "div.choices",
    { "aria-busy": table.sending !== null },
    h(
      "div.asking",
      // The result hides the seats, and with them the clock.
      table.result && isYourTurn(scene) && countdown(scene, table.feed.clock),
      h(
        "p.prompt",
        { class: [isYourTurn(scene) && "yours", (isAway || suspensionAt(scene)) && "urgent"] },
        table.isSlow ? t("prompt.sending") : prompt(scene),
      ),
    ),
    h("div.buttons", buttons),
    isDeclaring && !seats[you].away && !seats[you].left && declarers(scene, table),
  );
}

function declarers(scene, table) {
  const [action] = actionsOf(scene, "concede");
  const concede = () => action && confirmThen("concede", () => table.send(action));
  return h(
    "div.aside-cards",
    asideCards("buried", scene.deal.buried),
    h("button.quiet", { "aria-disabled": !action, onclick: concede }, t("concede.yes")),
  );
}

function buryButton(scene, table) {
  const burials = actionsOf(scene, "bury");
  const action = burials.find(({ cards }) => cards.every((card) => table.picked.includes(card)));
  const props = {
    key: "bury",
    "aria-disabled": !action,
    onclick: () => action && table.send(action),
  };
  return (
    burials.length > 0 && h("button.primary", props, t("action.bury", { n: table.picked.length }))
  );
}

function cutButton(scene, table) {
  const action = actionsOf(scene, "cut").find(({ position }) => position === table.cutAt);
  return (
    action &&
    h("button.primary", { key: "cut", onclick: () => table.send(action) }, t("action.cut"))
  );
}

const isCutting = (scene) => actionsOf(scene, "cut").length > 0;

/** The pack in the middle of the table, parted where the reader means to cut it. */
export function packToCut(scene, table) {
  const lifted = isCutting(scene) ? table.cutAt : 0;
  return h(
    "div.pack",
    backs(PACK_SIZE - lifted),
    Array.from({ length: lifted }, () => h("span.card.back.lifted")),
  );
}

/** It takes the place of the hand, which is empty until the cut, and which nothing ever covers. */
export function cutSlider(scene, table) {
  const oninput = ({ target }) => {
    table.cutAt = target.valueAsNumber;
    table.dismissResult();
  };
  const props = { type: "range", min: 1, max: PACK_SIZE - 1, value: table.cutAt, oninput };
  const label = t("cut.position", { n: table.cutAt });
  return isCutting(scene) && h("div.hand.cut", field(label, h("input", props)));
}
