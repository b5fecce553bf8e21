// The deal's events as a list, with timeouts, interventions and the review's costly cards marked.

import { cardRow } from "../felt/cards.js";
import { narrate } from "../felt/narration.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { explain } from "../page/notices.js";
import { markOf } from "./history.js";

const MOVES = ["card_played", "bid_made", "cards_buried", "pack_cut"];

/** What the review holds against this event, if anything. */
function costOf({ type, data }, { review, eyes }) {
  // The better card of another seat is a card that these eyes never saw.
  if (!review?.cards || (eyes !== null && eyes !== data.seat)) return null;
  const judged =
    type === "card_played"
      ? review.cards.find(({ card }) => card === data.card)
      : type === "deal_conceded" && review.concession;
  return judged && (judged.payment_lost > 0 || judged.points_lost > 0) ? judged : null;
}

function costRemark({ points_lost: points, payment_lost: payment, best }) {
  const costs = [
    points > 0 && t("count.points", { n: points }),
    payment > 0 && t("review.payment", { n: payment }),
  ];
  const text = t("review.lost", { cost: costs.filter(Boolean).join(", ") });
  return h(
    "span.cost",
    h("span.tag", { class: payment > 0 ? "red" : "light" }, text),
    best && h("span.labelled", t("review.better"), cardRow(best)),
  );
}

export function remarks(event, replay) {
  const mark = markOf(event);
  const cost = costOf(event, replay);
  const isForSeat = MOVES.includes(event.type) && ["timeout", "away"].includes(event.by);
  return [
    mark && h("span.tag", { class: mark }, t(`mark.${mark}`)),
    isForSeat && h("span.tag.timeout", t(`mark.by_${event.by}`)),
    cost && costRemark(cost),
  ];
}

export function moveList(replay, current) {
  // Later moves would give away cards that this seat had not seen yet.
  const events = replay.history
    .dealAround(replay.at)
    .filter(({ seq }) => replay.eyes === null || seq <= replay.at);
  const items = events.map((event) =>
    h(
      "li",
      { key: event.seq, class: event.type },
      h(
        "button",
        {
          "aria-current": event === current ? "step" : null,
          onclick: () => replay.goTo(event.seq),
        },
        h("span", narrate(event, replay.view)),
        remarks(event, replay),
      ),
    ),
  );
  queueMicrotask(keepCurrentInSight);
  return [
    h("ol.moves", { "aria-label": t("replay.moves") }, items),
    h("p.soft", reviewNote(replay)),
  ];
}

/** Scrolls the list alone: `scrollIntoView` would drag a phone's page away from the table. */
function keepCurrentInSight() {
  const list = document.querySelector(".moves");
  const item = list?.querySelector("[aria-current]")?.parentNode;
  if (!item) return;
  const lowest = item.offsetTop + item.offsetHeight * 2 - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop - item.offsetHeight);
}

function reviewNote({ review, deal }) {
  if (review === undefined) return deal?.result && t("review.none");
  if (review === null) return t("review.pending");
  return review.failure ? explain(review.failure) : t("review.about");
}
