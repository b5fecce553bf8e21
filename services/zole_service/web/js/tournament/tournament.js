// A tournament as the page follows it: its standings, its round's tables, and the reader's part.

import { Feed, hasEnded } from "../api/feed.js";
import { call, player } from "../api/player.js";
import { Revealer } from "../api/revealer.js";
import { ServerClock } from "../api/server-clock.js";
import { address, playLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { thisTab } from "../page/storage.js";

// An invitation opens the standings but not the stream, so its holder asks until they enter.
const ASK_EVERY_MS = 5000;

/** The reader is taken to each table once, so that they can come back to the standings. */
export const noteVisit = (table) => thisTab.set(`visited.${table}`, true);

export class Tournament {
  view = null;
  /** The latest round's tables, or null. */
  round = null;
  refusal = null;
  isConnected = true;
  clock = new ServerClock();
  #feed = null;
  isOpen = true;
  #takesToTable;
  #asker = null;
  #isFetchingRound = false;
  #ticker = setInterval(
    () => (this.view?.round_ends_at ?? this.view?.next_round_at) && redraw(),
    1000,
  );

  constructor(id, { invite, takesToTable }) {
    [this.id, this.invite, this.#takesToTable] = [id, invite, takesToTable];
    this.path = `tournaments/${encodeURIComponent(id)}`;
    this.revealer = new Revealer(this.path);
    this.#ask();
  }

  close() {
    this.isOpen = false;
    this.#feed?.stop();
    clearInterval(this.#ticker);
    clearTimeout(this.#asker);
  }

  /** The reader's row of the standings. A stream's view has no `you`. */
  get own() {
    const id = player()?.id;
    return this.view.standings.find((row) => row.player === id);
  }

  get isOrganiser() {
    const { kind, id } = this.view.organiser;
    return kind === "player" && id === player()?.id;
  }

  get isOver() {
    return hasEnded(this.view);
  }

  /** Whether the reader may see more than an invitation shows. */
  get isInsider() {
    return !this.view.private || this.isOrganiser || Boolean(this.own && this.own.status !== "removed");
  }

  /** The table at which the reader should be playing now. */
  get ownTable() {
    const id = this.own?.table;
    return this.round?.tables.some((table) => table.id === id && table.finished) ? null : id;
  }

  async change(method, part, body) {
    this.onView(await call(method, `${this.path}/${part}`, { body }));
  }

  onView(view) {
    if (!this.isOpen) return;
    this.clock.observe(view.now);
    this.invite = view.invite ?? this.invite;
    // So that a private tournament's address, copied from the address bar, opens for a friend.
    const here = address();
    if (this.invite && here.tournament === this.id && !here.invite) {
      history.replaceState(null, "", playLink({ ...here, invite: this.invite }));
    }
    if (view.version < (this.view?.version ?? 0)) return;
    // A stream's view has no reasons for rulings, so those that were fetched are kept.
    for (const ruling of view.venue === "online" ? view.rulings : []) {
      ruling.reason ??= this.view?.rulings[ruling.number - 1]?.reason;
    }
    this.view = view;
    if (view.reveal) this.revealer.reveal(view.reveal.tip, view.reveal);
    if (this.isInsider && !this.isOver) this.#feed ??= new Feed(this.path, this);
    this.#fetchRound();
    redraw();
    const table = this.#takesToTable && this.ownTable;
    if (table && !thisTab.get(`visited.${table}`)) location.assign(playLink({ table }));
  }

  onEvent({ type, data }) {
    // A stream's view is the same for everyone, so it does not say what the reader owes.
    if (type === "lot_reveals_opened" && this.own) this.#ask();
    if (type === "ruling_made" && data.entrant === player()?.id) this.#ask();
  }

  onConnection(isConnected) {
    this.isConnected = isConnected;
    redraw();
  }

  onRestart() {
    this.view = this.round = null;
    redraw();
  }

  onRefusal(problem) {
    this.refusal = problem;
    redraw();
  }

  async #ask() {
    try {
      this.onView(await call("GET", this.path, { query: { invite: this.invite } }));
      this.onConnection(true);
    } catch (problem) {
      if (!problem.code) throw problem;
      // A refused token has been forgotten, and the next request goes without it.
      if (!problem.isTransient && problem.status !== 401) return this.onRefusal(problem);
      this.onConnection(false);
    }
    if (this.isOpen && !this.#feed && !this.isOver) {
      this.#asker = setTimeout(() => this.#ask(), ASK_EVERY_MS);
    }
  }

  /** One request at a time, however fast the scores change. After a failure the next view asks. */
  async #fetchRound() {
    if (this.#isFetchingRound || !this.view?.round) return;
    const { round, version } = this.view;
    this.#isFetchingRound = true;
    const asked = call("GET", `${this.path}/rounds/${round}`, { query: { invite: this.invite } });
    this.round = await asked.catch(() => this.round);
    this.#isFetchingRound = false;
    redraw();
    if (this.isOpen && this.view?.version !== version) this.#fetchRound();
  }
}
