// One seat at the table: who sits there, their score, and their part in this deal.

import { h } from "../page/dom.js";
import { signed, t } from "../page/language.js";
import { backs, cardRow } from "./cards.js";
import { nameOf, nameTag, plainName } from "./names.js";
import { overcallIn } from "./overcall.js";

export function seatPlate(scene, seat, place, clock) {
  const { deal, turn } = scene;
  const { player, bot, score } = scene.seats[seat];
  const name = nameOf(scene, seat);
  const isEmpty = !player && !bot;
  const onTurn = turn?.seat === seat;
  const states = {
    "on-turn": onTurn,
    empty: isEmpty,
    resting: deal && !deal.players.includes(seat),
    taking: deal?.taken?.winner === seat,
  };
  return h(
    "div.seat",
    {
      key: seat,
      role: "group",
      "aria-label": name,
      class: [place, `colour-${seat}`, ...Object.keys(states).filter((state) => states[state])],
    },
    h(
      "div.plate",
      h(
        "span.avatar",
        { "aria-hidden": true },
        !isEmpty && [...plainName(scene, seat)][0].toUpperCase(),
      ),
      nameTag(scene, seat),
      !isEmpty &&
        h(
          "span.standing",
          h("span.unseen", t("score")),
          h("b", signed(score)),
          bot && h("span", { title: t(`level.${bot}`) }, t("seat.bot")),
          onTurn && clock,
        ),
    ),
    h("div.tags", tags(scene, seat)),
    deal && heldCards(scene, seat),
  );
}

function tags({ deal, seats, pules }, seat) {
  const { away, left } = seats[seat];
  const bid = deal?.bids.find((each) => each.seat === seat)?.contract;
  const tricks = deal?.tricks.filter(({ winner }) => winner === seat).length;
  const isBidding = deal?.phase === "bidding";
  const isOvercalled = overcallIn(deal?.bids)?.lost.seat === seat;
  const ownPules = pules.personal[seat];
  return [
    isOvercalled
      ? h("span.tag", t("overcall.tag"))
      : bid && bid !== "pass" && h("span.tag.gold", t(`contract.${bid}`)),
    bid === "pass" && isBidding && h("span.tag.light", t("contract.pass")),
    !bid && isBidding && deal.looked.includes(seat) && h("span.tag", t("seat.looked")),
    tricks > 0 && h("span.tag.light", t("count.tricks", { n: tricks })),
    deal?.dealer === seat && h("span.tag", t("seat.dealer")),
    deal && deal.dealer !== seat && !deal.players.includes(seat) && h("span.tag", t("seat.out")),
    ownPules > 0 && h("span.tag.red", t("count.pules", { n: ownPules })),
    (left || away) && h("span.tag.red", t(left ? "seat.left" : "seat.away")),
  ];
}

function heldCards({ deal, you }, seat) {
  if (!deal.players.includes(seat) || deal.phase === "cutting") return null;
  if (deal.hands?.[seat]) return deal.hands[seat].length > 0 && cardRow(deal.hands[seat]);
  // At a live table the reader's own cards are drawn large, below the felt.
  if (seat === you && !deal.hands) return null;
  const count = cardsHeld(deal, seat);
  return h("span.fan", { role: "img", "aria-label": t("count.cards", { n: count }) }, backs(count));
}

function cardsHeld({ phase, declarer, tricks, trick, taken }, seat) {
  if (phase === "burying" && seat === declarer) return 10;
  return 8 - tricks.length - Number(!taken && trick.some((each) => each.seat === seat));
}
