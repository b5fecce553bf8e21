// Following a stream other than a table's own: notices, the lobby or a chat.
//
// Over HTTP/1.1 a browser has six connections to a host for all its tabs, and a stream holds one.
// So these streams are open only while someone is looking.

import { call, player } from "./player.js";
import { Problem, apiUrl, backoffMs } from "./requests.js";

export class Stream {
  #source = null;
  #timer = null;
  #round = 0;
  #failures = 0;
  #isOn = false;
  #options;
  #stopped = new AbortController();

  /** `catchUp` runs before each connection, and resolves to the `seq` to follow from. */
  constructor({ path, tickets, catchUp, onOpen, onMessage, isWanted = () => !document.hidden }) {
    this.#options = { path, tickets, catchUp, onOpen, onMessage, isWanted };
    const { signal } = this.#stopped;
    for (const change of ["focus", "blur", "visibilitychange"]) {
      addEventListener(change, () => this.#reconsider(), { signal });
    }
    this.#reconsider();
  }

  stop() {
    this.#stopped.abort();
    this.#disconnect();
  }

  #reconsider() {
    if (this.#isOn === this.#options.isWanted()) return;
    this.#isOn = !this.#isOn;
    this.#disconnect();
    if (this.#isOn) this.#connect();
  }

  #disconnect() {
    this.#round++;
    this.#source?.close();
    clearTimeout(this.#timer);
  }

  async #connect() {
    const { path, tickets, catchUp, onOpen, onMessage } = this.#options;
    const round = this.#round;
    try {
      const after = await catchUp?.();
      if (round !== this.#round) return;
      const { ticket } = player() ? await call("POST", tickets, { attempts: 1 }) : {};
      if (round !== this.#round) return;
      this.#source = Object.assign(new EventSource(apiUrl(path, { ticket, after })), {
        onopen: () => {
          this.#failures = 0;
          onOpen?.();
        },
        onmessage: ({ data }) => onMessage(JSON.parse(data)),
        onerror: () => this.#retry(0),
      });
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      if (round === this.#round && problem.isTransient) this.#retry(problem.retryAfterMs);
    }
  }

  /** An EventSource would try again by itself, but with a ticket that has expired. */
  #retry(leastMs) {
    this.#disconnect();
    this.#timer = setTimeout(() => this.#connect(), Math.max(leastMs, backoffMs(this.#failures++)));
  }
}
