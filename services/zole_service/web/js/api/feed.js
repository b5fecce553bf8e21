// Following a table or a tournament: its newest view and its events, through any break.
//
// Each round catches up with a plain request, and only then opens a stream with a new ticket.
// An EventSource never says why it failed, so it is the plain request that learns of a revoked
// token or a lost tail, and no ticket lives long enough to expire.

import { call, player } from "./player.js";
import { Problem, apiUrl, backoffMs } from "./requests.js";
import { ServerClock } from "./server-clock.js";

// An EventSource hides heartbeats too, so a quiet stream is checked by asking.
const QUIET_MS = 20_000;
const ONCE = { attempts: 1 };

export const hasEnded = (view) => ["closed", "finished", "cancelled"].includes(view?.status);

export class Feed {
  view = null;
  clock = new ServerClock();
  #reader = player()?.id;
  #path;
  #listener;
  #told = 0;
  #stopped = new AbortController();
  #interrupt = () => {};

  /** `listener` has `onView`, `onEvent`, `onConnection`, `onRestart` and `onRefusal`. */
  constructor(path, listener) {
    [this.#path, this.#listener] = [path, listener];
    const { signal } = this.#stopped;
    for (const change of ["online", "offline"]) {
      addEventListener(change, () => this.#interrupt(), { signal });
    }
    // A phone that wakes up may hold a stream that died in its sleep.
    const onWaking = () => document.hidden || this.#interrupt();
    document.addEventListener("visibilitychange", onWaking, { signal });
    this.#follow();
  }

  stop() {
    this.#stopped.abort();
    this.#interrupt();
  }

  /** Views come from the stream and from answers, in any order. Only a newer one counts. */
  accept(view) {
    this.clock.observe(view.now);
    if (!this.#isWanted || view.version <= (this.view?.version ?? 0)) return;
    if (!this.view) this.#told = view.version;
    this.view = view;
    this.#listener.onView(view);
  }

  async catchUp() {
    if (player()?.id !== this.#reader) {
      this.#reader = player()?.id;
      this.#restart(new Problem(401, { code: "invalid_token" }));
    }
    if (this.view) {
      const query = { after: this.view.version, head: this.view.head, view: true };
      try {
        const page = await call("GET", `${this.#path}/events`, { query, ...ONCE });
        if (page.view) return this.#take(page.events, page.view);
      } catch (problem) {
        if (problem.code !== "history_diverged") throw problem;
        this.#restart(problem);
      }
    }
    this.accept(await call("GET", this.#path, ONCE));
  }

  get #isWanted() {
    return !this.#stopped.signal.aborted;
  }

  async #follow() {
    for (let failures = 0; this.#isWanted && !hasEnded(this.view);) {
      const began = performance.now();
      try {
        await this.catchUp();
        if (!hasEnded(this.view)) await this.#listen();
      } catch (problem) {
        if (!(problem instanceof Problem)) throw problem;
        if (!this.#isWanted) return;
        // The token has been forgotten, so the next round goes on without it.
        if (problem.status === 401 && player()?.id !== this.#reader) continue;
        if (!problem.isTransient) return this.#listener.onRefusal(problem);
        this.#listener.onConnection(false);
        if (performance.now() - began > QUIET_MS) failures = 0;
        await this.#pause(Math.max(problem.retryAfterMs, backoffMs(failures++)));
      }
    }
    this.#listener.onConnection(true);
  }

  /** Returns when the stream should simply be opened again, and throws when it has failed. */
  async #listen() {
    const { ticket } = player() ? await call("POST", `${this.#path}/tickets`, ONCE) : {};
    if (!this.#isWanted || !this.view || hasEnded(this.view)) return;
    const query = { ticket, after: this.view.version, head: this.view.head, view: true };
    const stream = new EventSource(apiUrl(`${this.#path}/stream`, query));
    const events = [];
    let quiet = null;
    try {
      await new Promise((done, fail) => {
        const watch = () => {
          clearTimeout(quiet);
          quiet = setTimeout(async () => {
            const version = this.view?.version;
            await this.catchUp().catch(fail);
            if (this.view?.version !== version) done();
            else if (stream.readyState !== EventSource.CLOSED) watch();
          }, QUIET_MS);
        };
        watch();
        this.#interrupt = done;
        stream.onopen = () => this.#listener.onConnection(true);
        stream.onerror = () => fail(new Problem(0));
        stream.onmessage = ({ data }) => {
          const event = JSON.parse(data);
          events.push(event);
          watch();
          if (event.view) this.#take(events.splice(0), event.view);
          if (hasEnded(event.view)) done();
        };
      });
    } finally {
      clearTimeout(quiet);
      stream.close();
    }
  }

  #take(events, view) {
    this.accept(view);
    for (const event of events) {
      if (!this.#isWanted || event.seq <= this.#told) continue;
      this.#told = event.seq;
      this.#listener.onEvent(event);
    }
  }

  #restart(problem) {
    this.view = null;
    this.#interrupt();
    this.#listener.onRestart(problem);
  }

  #pause(ms) {
    return new Promise((wake) => {
      this.#interrupt = wake;
      setTimeout(wake, ms);
    });
  }
}
