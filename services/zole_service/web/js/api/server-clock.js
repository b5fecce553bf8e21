// The service's time. This device's own may be minutes out, or be set while a turn runs.

const FRESH_MS = 60_000;

export class ServerClock {
  #lead = -Infinity;
  #setAt = 0;

  /** A view's `now` is always a little old, so the reading that is furthest ahead is the best. */
  observe(now) {
    const lead = Date.parse(now) - performance.now();
    if (lead > this.#lead || performance.now() - this.#setAt > FRESH_MS) {
      [this.#lead, this.#setAt] = [lead, performance.now()];
    }
  }

  msUntil(time) {
    return Math.max(0, Date.parse(time) - performance.now() - this.#lead);
  }
}
