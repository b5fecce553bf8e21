// The screen of a live table.

import { signInLink } from "../account/recovery.js";
import { call, player } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { cardRow } from "../felt/cards.js";
import { felt } from "../felt/felt.js";
import { nameOf } from "../felt/names.js";
import { overcallIn } from "../felt/overcall.js";
import { resultPanel } from "../felt/result.js";
import { reversalOf } from "../felt/reversals.js";
import { chipsAPoint, describeStake } from "../felt/terms.js";
import { playLink, replayLink } from "../page/address.js";
import { closeDialog, confirmThen, openDialog, reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { frame, homeButton, message } from "../page/frame.js";
import { hasText, t } from "../page/language.js";
import { complain, explain } from "../page/notices.js";
import { paper } from "../page/paper.js";
import { fixtureTags, standingsLink } from "../tournament/fixture.js";
import { chipsButton, topUpPanel } from "../wallet/top-up.js";
import { leaveWarning } from "./absence.js";
import { choices, cutSlider, isYourTurn, packToCut, suspensionAt } from "./choices.js";
import { closedPanel } from "./closed.js";
import { countdown } from "./countdown.js";
import { hand } from "./hand.js";
import { aimHint, choiceHint } from "./hints.js";
import { showScoreSheet } from "./score-sheet.js";
import { Table } from "./table.js";
import { waitingPanel } from "./waiting.js";

export function tableScreen(id) {
  const table = new Table(id);
  addEventListener("keydown", ignoreHeldEnter);
  return {
    draw: () => draw(table),
    table: () => table.scene,
    reminder: () => turnReminder(table),
    close() {
      removeEventListener("keydown", ignoreHeldEnter);
      table.close();
    },
  };
}

/** The keyboard is taken to each new choice, so a key that is held down would play on by itself. */
function ignoreHeldEnter(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

function draw(table) {
  const { scene, refusal, isConnected } = table;
  document.title = [scene && callForAttention(scene), "Zole"].filter(Boolean).join(" · ");
  if (refusal) {
    const retry = h("button", { onclick: reopen }, t("retry"));
    return message(explain(refusal), retry, homeButton(), signInLink());
  }
  if (!scene) return message(t(isConnected ? "loading" : "reconnecting"));
  return frame(
    "table",
    tools(scene, table),
    h("div.facts", facts(scene, table), linkState(isConnected)),
    felt(scene, {
      middle: scene.deal?.phase === "cutting" ? packToCut(scene, table) : choiceHint(scene),
      cover: cover(scene, table),
      clock: countdown(scene, table.feed.clock),
    }),
    choices(scene, table),
    cutSlider(scene, table) || hand(scene, table),
  );
}

/** For the tab's title, which is all that shows of a tab in the background. */
function callForAttention(scene) {
  const own = scene.seats[scene.you];
  if (suspensionAt(scene)) return null;
  if (scene.status === "playing" && own?.away && !own.left) return t("away.title");
  return isYourTurn(scene) && t("your_turn");
}

/** A dialog covers the table, so it says itself when the table is waiting for the reader. */
function turnReminder({ scene, feed }) {
  const call = scene && callForAttention(scene);
  return (
    call &&
    h(
      "button.primary.reminder",
      { onclick: closeDialog },
      t("reminder", { call }),
      isYourTurn(scene) && countdown(scene, feed.clock),
    )
  );
}

const linkState = (isConnected) =>
  h("div.link-state", { role: "status" }, !isConnected && h("p", t("reconnecting")));

function tools(scene, table) {
  const canLeave = scene.you !== null && scene.status !== "closed" && !scene.seats[scene.you].left;
  const leave = () =>
    call("DELETE", `${tablePath(scene.id)}/seats/me`).then((view) => {
      table.feed.accept(view);
      location.assign(playLink());
    }, complain);
  const ask = () => confirmThen("leave", leave, () => leaveWarning(table.scene));
  const onLeave = scene.status === "waiting" ? leave : ask;
  return [
    table.chat.button(),
    scene.status !== "waiting" &&
      h("button.quiet", { key: "sheet", onclick: () => showScoreSheet(table) }, t("sheet.short")),
    // A tournament is left by withdrawing, beside its standings.
    scene.fixture
      ? standingsLink(scene, "quiet")
      : canLeave &&
        player() &&
        h("button.quiet", { key: "leave", onclick: onLeave }, t("leave.yes")),
  ];
}

function facts(scene, table) {
  const { deal, rules, pules, last_result: result } = scene;
  // A voided deal has a number too, but does not count toward the table's length.
  const number = deal && { n: deal.number, of: rules.deals + deal.number - scene.deals_played - 1 };
  const lastTrick = deal?.tricks.at(-1);
  const button = (name, body) =>
    h("button.quiet", { key: name, onclick: () => openDialog(() => t(name), body) }, t(name));
  return [
    h(
      "h1",
      deal ? t(rules.deals ? "deal.of" : "deal.number", number) : t(`status.${scene.status}`),
    ),
    aim(scene),
    fixtureTags(scene, table.nextRound),
    rules.stake > 0 && h("span.tag.light", describeStake(scene)),
    chipsButton(scene, table),
    pules.common > 0 && h("span.tag.red", t("count.common_pules", { n: pules.common })),
    scene.preset && h("span.tag.light", t("table.preset")),
    scene.you === null && h("span.tag.light", t("table.watching")),
    lastTrick
      ? button("last_trick", () => trickList(scene, lastTrick))
      : result &&
        !table.result &&
        button("last_deal", () =>
          resultPanel(scene, result, {
            buttons: replayButton(scene, result),
            reversal: reversalAt(scene, table, result),
          }),
        ),
    hasRoomForOffer(scene, table) && table.devices.offerButton("quiet"),
  ];
}

/** A recovery code is offered while no card is being played. A tournament's page has its own offer. */
function hasRoomForOffer({ you, fixture, status, deals_played: played, deal }, { result }) {
  const isBeforePlay = played === 0 && !deal?.contract;
  return you !== null && !fixture && (isBeforePlay || Boolean(result) || status === "closed");
}

const reversalAt = (scene, { sheet }, { deal }) =>
  chipsAPoint(scene) > 0 && reversalOf(sheet.keepFresh().data, deal);

/** Where tricks are to be avoided, or no longer are, the table says so for the whole deal. */
function aim(scene) {
  const { deal, you } = scene;
  const [key, gold] = [`aim.${deal?.contract}`, (text) => h("span.tag.gold.aim", text)];
  if (hasText(key) && [null, you].includes(deal.declarer)) return gold(t(key));
  if (overcallIn(deal?.bids)?.lost.seat === you) return gold(t("overcall.defend"));
  const hint = aimHint(scene);
  return hint && h("span.tag.light.aim", hint);
}

const trickList = (scene, { cards, winner }) =>
  h(
    "ol.rows",
    cards.map(({ seat, card }) =>
      h(
        "li",
        cardRow([card]),
        h("div", nameOf(scene, seat)),
        seat === winner && h("span.tag.gold", t("trick")),
      ),
    ),
  );

const replayButton = (scene, { deal }) =>
  h(
    "a.button",
    { href: replayLink({ table: scene.id, deal }), target: "_blank" },
    t("replay.open"),
  );

function cover(scene, table) {
  if (table.result) {
    const next = h("button.primary", { onclick: () => table.dismissResult() }, t("result.next"));
    const buttons = [next, replayButton(scene, table.result)];
    return resultPanel(scene, table.result, { buttons });
  }
  if (scene.status === "waiting") return waitingPanel(scene, table);
  if (scene.status === "closed") return closedPanel(scene, table);
  if (scene.status === "playing") return scene.top_up && topUpPanel(scene, table);
  return paper("paused", { title: t("status.paused"), body: h("p", t("paused.text")) });
}
