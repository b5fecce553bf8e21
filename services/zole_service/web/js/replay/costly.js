// A player's costly cards across the table's deals: the list, and the jump to the next one.
//
// A review costs the service a search, so deals are reviewed a few at a time, when asked for.

import { nameOf } from "../felt/names.js";
import { narrate } from "../felt/narration.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice } from "../page/fields.js";
import { t } from "../page/language.js";
import { complain, notify } from "../page/notices.js";
import { costRemark } from "./moves.js";
import { isReviewable } from "./reviews.js";

const DEALS_AT_A_TIME = 12;

export class CostlyCards {
  isBusy = false;
  #chosen;
  #replay;

  constructor(replay) {
    this.#replay = replay;
  }

  /** Whose cards are listed, or null for everyone's. One seat's eyes see only their own. */
  get seat() {
    const { eyes, view } = this.#replay;
    return eyes ?? (this.#chosen === undefined ? view.you : this.#chosen);
  }

  choose(seat) {
    this.#chosen = seat;
    redraw();
  }

  get deals() {
    return this.#replay.history.deals.filter(isReviewable);
  }

  /** `{deal, event, cost}` for each costly move of a deal that has been reviewed. */
  of(deal) {
    const { history, reviews } = this.#replay;
    return history
      .dealAround(deal.dealt)
      .filter(({ data }) => this.seat === null || data.seat === this.seat)
      .map((event) => ({ deal, event, cost: reviews.costOf(deal, event) }))
      .filter(({ cost }) => cost);
  }

  /** Reviews the deals that have no review yet, from the one on show. */
  reviewMore() {
    const { reviews } = this.#replay;
    const ahead = this.#ahead();
    const left = [...new Set([...ahead, ...this.deals])].filter((deal) => !reviews.has(deal));
    return this.#review(left.slice(0, DEALS_AT_A_TIME), () => false);
  }

  async goToNext() {
    const replay = this.#replay;
    const from = replay.at;
    const ahead = this.#ahead();
    const beyond = ahead.filter((deal) => !replay.reviews.has(deal))[DEALS_AT_A_TIME];
    const goOn = (deal) => {
      // The reader has gone elsewhere meanwhile.
      if (replay.at !== from) return true;
      const next = this.of(deal).find(({ event }) => event.seq > from);
      if (next) replay.goTo(next.event.seq);
      return Boolean(next);
    };
    const near = beyond ? ahead.slice(0, ahead.indexOf(beyond)) : ahead;
    if (await this.#review(near, goOn)) notify(t(beyond ? "costly.none_near" : "costly.no_more"));
  }

  #ahead() {
    const current = this.#replay.deal?.number ?? 0;
    return this.deals.filter(({ number }) => number >= current);
  }

  /** Reviews each deal until `isEnough` says so. Resolves to whether it got through them all. */
  async #review(deals, isEnough) {
    const replay = this.#replay;
    if (this.isBusy) return false;
    this.isBusy = true;
    redraw();
    try {
      for (const deal of deals) {
        await replay.reviews.fetch(deal);
        const { failure } = replay.reviews.of(deal);
        if (failure) complain(failure);
        if (failure || !replay.isOpen || isEnough(deal)) return false;
      }
      return true;
    } finally {
      this.isBusy = false;
      redraw();
    }
  }
}

export function costlyPanel(replay) {
  const { costly, reviews, view, eyes, at } = replay;
  const { deals, isBusy } = costly;
  if (deals.length === 0) return null;
  const reviewed = deals.filter((deal) => reviews.has(deal));
  const items = reviewed
    .flatMap((deal) => costly.of(deal))
    .map(({ deal, event, cost }) =>
      h(
        "li",
        { key: event.seq },
        h(
          "button",
          {
            "aria-current": event.seq === at ? "step" : null,
            onclick: () => replay.show(event.seq),
          },
          h("span.tag", t("deal.number", { n: deal.number })),
          h("span", narrate(event, view)),
          costRemark(cost),
        ),
      ),
    );
  const seats = view.seats.map(({ seat }) => [seat, nameOf(view, seat)]);
  const onchange = ({ target }) => costly.choose(target.value ? Number(target.value) : null);
  const whose = { value: String(costly.seat ?? ""), disabled: eyes !== null, onchange };
  return h(
    "section.panel",
    { key: "costly", "aria-busy": isBusy },
    h("h2", t("costly.title")),
    h(
      "div.fields",
      choice(t("costly.whose"), whose, [["", t("costly.everyone")], ...seats]),
      reviewed.length < deals.length &&
        h(
          "button",
          { "aria-disabled": isBusy, onclick: () => costly.reviewMore() },
          t("costly.more"),
        ),
    ),
    items.length > 0 && h("ol.costly", items),
    h(
      "p.soft",
      items.length === 0 && reviewed.length > 0 && `${t("costly.none")} `,
      t("costly.reviewed", { n: reviewed.length, of: deals.length }),
    ),
  );
}

export const nextCostlyButton = ({ costly }) =>
  costly.deals.length > 0 &&
  h(
    "button.next-costly",
    { "aria-disabled": costly.isBusy, "data-repeats": true, onclick: () => costly.goToNext() },
    t(costly.isBusy ? "costly.searching" : "costly.next"),
  );
