// The reviews of a table's deals: fetched as they are wanted, and read for their costly cards.

import { redraw } from "../page/app.js";

const POLL_MS = 1000;

const isCostly = (judged) => judged && (judged.payment_lost > 0 || judged.points_lost > 0);

/** Only a finished deal with a declarer has a review. */
export const isReviewable = (deal) => Boolean(deal?.result) && deal.result.declarer !== null;

export class Reviews {
  #answers = new Map();
  #asking = new Map();
  #get;
  #isWanted = true;

  /** `get` fetches a path under the table's. */
  constructor(get) {
    this.#get = get;
  }

  close() {
    this.#isWanted = false;
  }

  /** The service's review, `{failure}`, or null if it has not come. */
  of({ number }) {
    return this.#answers.get(number) ?? null;
  }

  has(deal) {
    return Boolean(this.of(deal)?.cards);
  }

  /** Resolves once the review is there or has failed. One that failed before is asked for again. */
  async fetch(deal) {
    const { number } = deal;
    if (this.has(deal)) return;
    if (!this.#asking.has(number)) this.#asking.set(number, this.#ask(number));
    await this.#asking.get(number);
  }

  /** What the review holds against this event of the deal, if anything. */
  costOf(deal, { type, data }) {
    if (!deal || !this.has(deal)) return null;
    const { cards, concession } = this.of(deal);
    const judged =
      type === "card_played"
        ? cards.find(({ card }) => card === data.card)
        : type === "deal_conceded" && concession;
    return isCostly(judged) ? judged : null;
  }

  async #ask(number) {
    if (this.#answers.delete(number)) redraw();
    const once = () => this.#get(`deals/${number}/review`).catch((failure) => ({ failure }));
    let answer = await once();
    while (answer.status === "pending" && this.#isWanted) {
      await new Promise((wake) => setTimeout(wake, POLL_MS));
      answer = await once();
    }
    this.#answers.set(number, answer);
    this.#asking.delete(number);
    redraw();
  }
}
