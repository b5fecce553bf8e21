// What is happening, in a sentence, and the buttons for whatever the reader may do about it.

import { backs, suitOf } from "../felt/cards.js";
import { nameOf } from "../felt/names.js";
import { asideCards } from "../felt/result.js";
import { confirmThen, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { field } from "../page/fields.js";
import { t } from "../page/language.js";
import { actionsOf } from "./hand.js";

const PACK_SIZE = 26;

export const isYourTurn = ({ turn, you, status }) => status === "playing" && turn?.seat === you;

export function prompt(scene) {
  const { status, deal, turn, you, seats } = scene;
  if (status !== "playing") return t(`prompt.${status}`);
  if (deal.taken) return t("event.trick_taken", { name: nameOf(scene, deal.taken.winner) });
  if (seats[you]?.left) return t("prompt.left");
  if (seats[you]?.away) return t("prompt.away");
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
    // The second half of a double tap must not land on a button that has only just appeared.
    h(
      "button",
      { key: label, class: kind, onclick: ({ detail }) => detail < 2 && table.send(action) },
      t(label),
    );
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
  return h(
    "div.choices",
    h("p.prompt", { class: isYourTurn(scene) && "yours" }, prompt(scene)),
    h("div.buttons", buttons),
    scene.deal?.declarer === scene.you && scene.deal.phase === "playing" && declarers(scene, table),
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

/** The pack in the middle of the table, parted where the reader means to cut it. */
export function packToCut(scene, table) {
  const isYours = actionsOf(scene, "cut").length > 0;
  const lifted = isYours ? table.cutAt : 0;
  const oninput = ({ target }) => {
    table.cutAt = target.valueAsNumber;
    redraw();
  };
  const slider = h("input", { type: "range", min: 1, max: PACK_SIZE - 1, value: lifted, oninput });
  return h(
    "div.cut",
    h(
      "div.pack",
      backs(PACK_SIZE - lifted),
      Array.from({ length: lifted }, () => h("span.card.back.lifted")),
    ),
    isYours && field(t("cut.position", { n: lifted }), slider),
  );
}
