// The deal's events as a list, with timeouts, interventions and the review's costly cards marked.

import { timeoutTags } from "../desk/timeouts.js";
import { cardRow } from "../felt/cards.js";
import { narrate } from "../felt/narration.js";
import { describeOvercall } from "../felt/overcall.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { failure } from "../page/notices.js";
import { markOf } from "./history.js";
import { isReviewable } from "./reviews.js";

const MOVES = ["card_played", "bid_made", "cards_buried", "pack_cut"];

function costOf(event, { reviews, deal, eyes }) {
  // The better card of another seat is a card that these eyes never saw.
  return eyes === null || eyes === event.data.seat ? reviews.costOf(deal, event) : null;
}

export function costRemark({ points_lost: points, payment_lost: payment, best }) {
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

function overcallRemark({ seq }, { history, view }) {
  const bids = history.dealAround(seq).filter((each) => each.type === "bid_made" && each.seq <= seq);
  const text = describeOvercall(
    view,
    bids.map(({ data }) => data),
  );
  return text && h("span.soft", text);
}

export function remarks(event, replay) {
  const mark = markOf(event);
  const cost = costOf(event, replay);
  const isForSeat = MOVES.includes(event.type) && ["timeout", "away"].includes(event.by);
  return [
    mark && h("span.tag", { class: mark }, t(`mark.${mark}`)),
    event.type === "bid_made" && overcallRemark(event, replay),
    timeoutTags(event, replay),
    isForSeat && !event.isDelay && h("span.tag.timeout", t(`mark.by_${event.by}`)),
    isForSeat && event.isDelay && h("span.tag", t("mark.delay")),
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
  return [h("ol.moves", { "aria-label": t("replay.moves") }, items), reviewNote(replay)];
}

/** Scrolls the list alone: `scrollIntoView` would drag a phone's page away from the table. */
function keepCurrentInSight() {
  const list = document.querySelector(".moves");
  const item = list?.querySelector("[aria-current]")?.parentNode;
  if (!item) return;
  const lowest = item.offsetTop + item.offsetHeight * 2 - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop - item.offsetHeight);
}

function reviewNote({ reviews, deal }) {
  if (!isReviewable(deal)) return h("p.soft", deal?.result && t("review.none"));
  const review = reviews.of(deal);
  if (review?.failure) return failure(review.failure, () => reviews.fetch(deal));
  return h("p.soft", t(review ? "review.about" : "review.pending"));
}
