// One table in the viewer: its history, the moment on show, and whose eyes it is seen through.

import { callAsOperator, isOperator } from "../api/operator.js";
import { call } from "../api/player.js";
import { Problem, tablePath } from "../api/requests.js";
import { Results } from "../api/results.js";
import { Timeouts } from "../desk/timeouts.js";
import { chipsAPoint } from "../felt/terms.js";
import { replayLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { t } from "../page/language.js";
import { complain } from "../page/notices.js";
import { nameBots } from "../tournament/fixture.js";
import { CostlyCards } from "./costly.js";
import { throughEyesOf } from "./fold.js";
import { History, finishedPart, lastUpTo, readEvents } from "./history.js";
import { Reviews, isReviewable } from "./reviews.js";
import { shareByAddress, sharedView } from "./sharing.js";

// Scrubbing passes many moments. Only the one where it rests gets an address and a review.
const REST_MS = 200;

export class Replay {
  view = null;
  history = null;
  refusal = null;
  /** Why the moment that the address names cannot be shown: "in_hand" or "no_such_moment". */
  missing = null;
  /** The service's answer, `{failure}`, or null while it is on its way. */
  verification = null;
  /** The score sheet's head, for its reversals. Null where no chips are booked. */
  sheet = null;
  reviews = new Reviews((part) => this.#get(part));
  results = new Results((part) => this.#get(part), redraw);
  costly = new CostlyCards(this);
  timeouts = new Timeouts(this, () => this.#get("refusals", this.#ownPrefix));
  at = 1;
  eyes = null;
  isOpen = true;
  #timer = null;
  /** Whether the export is the operators', with the cards of the deal in hand. */
  #seesHands = false;

  constructor(place) {
    this.id = place.table;
    this.share = place.share;
    this.isOperator = isOperator();
    this.#open(place);
  }

  close() {
    this.isOpen = false;
    this.reviews.close();
    clearTimeout(this.#timer);
  }

  /** Fetches a live table again, and goes to its last event. If that fails, what was there stays. */
  async refresh() {
    try {
      await this.#load();
    } catch (problem) {
      return complain(problem);
    }
    this.goTo(this.history.events.length);
    await this.verify();
  }

  async verify() {
    this.verification = null;
    redraw();
    const answer = this.#get("verification", this.#ownPrefix);
    this.verification = await answer.catch((failure) => ({ failure }));
    redraw();
  }

  /** Without `at` or `deal`, a table opens at its first deal, and a live one at its last event. */
  async #open({ at, deal, seat }) {
    try {
      await this.#load();
    } catch (problem) {
      this.refusal = problem;
      // The operators' check reads past the damage, and says where it is.
      return this.isOperator && problem.code === "history_damaged" ? this.verify() : redraw();
    }
    const { deals, events } = this.history;
    const isLive = this.view.status !== "closed";
    const usual = isLive && this.isOperator ? events.length : (deals[0]?.dealt ?? 1);
    const named = deals.find(({ number }) => number === Number(deal))?.dealt;
    const seq = at ? Number(at) : deal ? named : usual;
    this.eyes = this.view.seats.find((each) => String(each.seat) === String(seat))?.seat ?? null;
    if ((at || deal) && !this.history.event(seq)) {
      const isInHand = at
        ? isLive && seq > events.length && seq <= this.view.version
        : Number(deal) === this.view.deal?.number;
      this.missing = isInHand ? "in_hand" : "no_such_moment";
    }
    if (this.missing || events.length === 0) return redraw();
    this.goTo(seq);
    await this.verify();
  }

  async #load() {
    this.#seesHands = this.isOperator;
    const events = await this.#export().catch((problem) => {
      if (problem.code !== "insufficient_scope") throw problem;
      this.#seesHands = false; // A token without `hands` gets what a spectator does.
      return this.#export();
    });
    this.view = await (this.share ? sharedView((part) => this.#get(part)) : this.#get(""));
    await Promise.all([this.loadReversals(), shareByAddress(this)]);
    this.history = new History(this.#seesHands ? events : finishedPart(events));
    this.timeouts.load();
    nameBots(this.view);
  }

  async loadReversals() {
    if (!chipsAPoint(this.view)) return;
    this.sheet = await this.#get("score-sheet", "", { query: { limit: 1 } });
    redraw();
  }

  /** The export once more, for a `read` that keeps more of it than the viewer does. */
  download(read) {
    return this.#get("export", this.#exportPrefix, { read });
  }

  inclusion() {
    return this.#get("inclusion");
  }

  /** Damage that the service meets halfway can only break the download off, like a lost connection. */
  async #export() {
    const download = (attempts) =>
      this.#get("export", this.#exportPrefix, { read: readEvents, attempts });
    try {
      return await download(1);
    } catch (problem) {
      if (!problem.isTransient) throw problem;
      if (problem.status === 0 && (await this.#get("verification", this.#ownPrefix)).fault) {
        throw new Problem(500, { code: "history_damaged" });
      }
      return download(2);
    }
  }

  get #ownPrefix() {
    return this.isOperator ? "operator/" : "";
  }

  get #exportPrefix() {
    return this.#seesHands ? "operator/" : "";
  }

  get link() {
    return replayLink({ table: this.id, at: this.at, seat: this.eyes, share: this.share });
  }

  get scene() {
    const { id, preset, origin } = this.view;
    const table = { ...this.history.tableAt(this.at), id, preset, origin };
    for (const seat of table.seats) {
      const now = this.view.seats.find(({ player }) => player === seat.player);
      if (seat.player) seat.name = now ? now.name : t("seat.former");
    }
    return this.eyes === null ? { ...table, you: null } : throughEyesOf(table, this.eyes);
  }

  get deal() {
    return this.history.deals[lastUpTo(this.history.starts, this.at)];
  }

  goTo(seq) {
    this.at = Math.min(Math.max(seq, 1), this.history.events.length);
    clearTimeout(this.#timer);
    if (this.isOpen) this.#timer = setTimeout((from) => this.#rest(from), REST_MS, location.href);
    redraw();
  }

  /** Goes to a moment from a list far below the table, and brings the table into sight. */
  show(seq) {
    this.goTo(seq);
    document.querySelector(".controls").scrollIntoView({ block: "nearest" });
    document.querySelector(".board").scrollIntoView({ block: "nearest" });
  }

  lookThrough(seat) {
    this.eyes = seat;
    this.goTo(this.at);
  }

  /** The nearest of the ascending `seqs` in this direction, or undefined at the end. */
  neighbour(seqs, direction) {
    return direction > 0 ? seqs[lastUpTo(seqs, this.at) + 1] : seqs[lastUpTo(seqs, this.at - 1)];
  }

  #rest(from) {
    // The reader may have just gone to another address, whose `hashchange` has yet to come.
    if (location.href === from) history.replaceState(null, "", this.link);
    if (this.deal?.result) this.results.want(this.deal.number);
    // A review that has failed waits for its own button, or every step would ask again.
    if (isReviewable(this.deal) && !this.reviews.of(this.deal)) this.reviews.fetch(this.deal);
  }

  #get(part, prefix = "", options = {}) {
    const path = prefix + [tablePath(this.id), part].filter(Boolean).join("/");
    if (this.isOperator) return callAsOperator("GET", path, options);
    return call("GET", path, { ...options, query: { ...options.query, share: this.share } });
  }
}
