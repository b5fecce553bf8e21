// One table in the viewer: its history, the moment on show, and whose eyes it is seen through.

import { callAsOperator, isOperator } from "../api/operator.js";
import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { replayLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { throughEyesOf } from "./fold.js";
import { History, finishedPart, lastUpTo, readEvents } from "./history.js";

// Scrubbing passes many moments. Only the one where it rests gets an address and a review.
const REST_MS = 200;
const REVIEW_POLL_MS = 1000;

export class Replay {
  view = null;
  history = null;
  refusal = null;
  /** The service's answer, `{failure}`, or null while it is on its way. Likewise `review`. */
  verification = null;
  at = 1;
  eyes = null;
  #reviews = new Map();
  #timer = null;
  #isOpen = true;

  constructor(place) {
    this.id = place.table;
    this.isOperator = isOperator();
    this.load(place);
  }

  close() {
    this.#isOpen = false;
    clearTimeout(this.#timer);
  }

  /** Without `at` or `deal`, a table opens at its first deal, and a live one at its last event. */
  async load({ at, deal, seat }) {
    const own = this.isOperator ? "operator/" : "";
    try {
      const events = await this.#get("export", own, { read: readEvents });
      this.view = await this.#get("");
      this.history = new History(this.isOperator ? events : finishedPart(events));
    } catch (problem) {
      this.refusal = problem;
      return redraw();
    }
    const { deals, events } = this.history;
    if (events.length === 0) return redraw();
    const isLive = this.isOperator && this.view.status !== "closed";
    const usual = isLive ? events.length : deals[0]?.dealt;
    const named = deals.find(({ number }) => number === Number(deal))?.dealt;
    this.eyes = this.view.seats.find((each) => String(each.seat) === String(seat))?.seat ?? null;
    this.goTo(Number.parseInt(at, 10) || named || usual || 1);
    this.verification = await this.#get("verification", own).catch((failure) => ({ failure }));
    redraw();
  }

  get link() {
    return replayLink({ table: this.id, at: this.at, seat: this.eyes });
  }

  get scene() {
    const table = this.history.tableAt(this.at);
    for (const seat of table.seats) {
      seat.name = this.view.seats.find(({ player }) => player && player === seat.player)?.name;
    }
    return this.eyes === null ? { ...table, you: null } : throughEyesOf(table, this.eyes);
  }

  get deal() {
    return this.history.deals[lastUpTo(this.history.starts, this.at)];
  }

  /** Undefined for a deal that can have none: unfinished, or with no declarer. */
  get review() {
    const { number, result } = this.deal ?? {};
    return result && result.declarer !== null ? (this.#reviews.get(number) ?? null) : undefined;
  }

  goTo(seq) {
    this.at = Math.min(Math.max(seq, 1), this.history.events.length);
    this.#restIn(REST_MS);
    redraw();
  }

  lookThrough(seat) {
    this.eyes = seat;
    this.goTo(this.at);
  }

  /** The nearest of the ascending `seqs` in this direction, or undefined at the end. */
  neighbour(seqs, direction) {
    return direction > 0 ? seqs[lastUpTo(seqs, this.at) + 1] : seqs[lastUpTo(seqs, this.at - 1)];
  }

  #restIn(ms) {
    clearTimeout(this.#timer);
    if (this.#isOpen) this.#timer = setTimeout(() => this.#rest(), ms);
  }

  async #rest() {
    history.replaceState(null, "", this.link);
    if (this.review !== null) return;
    const { number } = this.deal;
    const review = await this.#get(`deals/${number}/review`).catch((failure) => ({ failure }));
    if (review.status === "pending") return this.#restIn(REVIEW_POLL_MS);
    this.#reviews.set(number, review);
    redraw();
  }

  #get(part, prefix = "", options = {}) {
    const path = prefix + [tablePath(this.id), part].filter(Boolean).join("/");
    return (this.isOperator ? callAsOperator : call)("GET", path, options);
  }
}
