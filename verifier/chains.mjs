// A table's entropy chains: that each value was bound before it was asked for, and that none was left out unrecorded.

import { canonical, demand, fromHex, hex, sha256 } from "./primitives.mjs";

const HASH = /^[0-9a-f]{64}$/;

export class Chains {
  #seats = [];
  #status = "waiting";
  /** The deal whose seed is committed to, and which has not begun. */
  #nextDeal = null;
  /** Once that deal's tips are fixed: for each seat that has one, its `tip`, and then its `value` or `isMissed`. */
  #fixed = null;
  #isSeedRenewed = false;

  async add({ type, data }) {
    demand(!this.#isSeedRenewed || type === "chains_ended", "the seed changed after the tips were fixed");
    const seat = this.#seats[data.seat];
    if (type === "table_created") {
      this.takesChains = data.rules_version >= 2 && !data.preset_deals;
      this.#seats = Array.from({ length: Math.min(data.seats, 5) }, () => ({ tip: null }));
    } else if (type === "player_seated" || type === "bot_seated" || type === "seat_vacated") {
      demand(this.#status === "waiting", "the seats changed after play began");
      Object.assign(seat, { player: data.player, tip: null });
    } else if (type === "table_started") {
      this.#status = "playing";
    } else if (type === "player_left") {
      seat.hasLeft = true;
    } else if (type === "seed_committed") {
      this.#isSeedRenewed = this.#fixed !== null;
      this.#nextDeal = data.deal;
    } else if (type === "chain_committed") {
      demand(this.takesChains && seat.player && HASH.test(data.tip), "that seat cannot have that chain");
      seat.tip = data.tip;
    } else if (type === "reveals_opened") {
      this.#fix(data);
    } else if (type === "value_revealed") {
      const owed = this.#owed(data);
      const isNext = HASH.test(data.value) && hex(await sha256(fromHex(data.value))) === owed.tip;
      demand(isNext, "the value is not the next of its chain");
      owed.value = data.value;
      seat.tip ??= data.value;
    } else if (type === "reveal_missed") {
      this.#owed(data).isMissed = true;
    } else if (type === "chains_ended") {
      demand(this.#isSeedRenewed || !this.#fixed, "the chains ended, but the seed was not renewed");
      [this.#fixed, this.#isSeedRenewed] = [null, false];
      for (const each of this.#seats) each.tip = null;
    }
  }

  /** The pool of the deal that is beginning, or null if it has no chains. */
  async pool() {
    if (!this.#fixed) return null;
    let pool = new Uint8Array(32);
    for (const { value, isMissed } of this.#fixed) {
      demand(value || isMissed, "a value is neither revealed nor recorded as missed");
      if (value) pool = await sha256(pool, fromHex(value));
    }
    return pool;
  }

  /** The deal has begun. Returns the players whose word it rests on, and those who missed. */
  spend() {
    const players = (test) => (this.#fixed ?? []).filter(test).map(({ seat }) => this.#seats[seat].player);
    const said = { restsOn: players(({ value }) => value), missed: players(({ isMissed }) => isMissed) };
    this.#fixed = this.#nextDeal = null;
    return said;
  }

  #fix({ deal, tips }) {
    demand(!this.#fixed, "the tips of this deal were fixed already");
    demand(this.#status === "playing" && deal === this.#nextDeal, "the seats or the seed were not fixed first");
    const given = this.#seats.map(({ tip, hasLeft }) => (hasLeft ? null : tip));
    demand(canonical(tips) === canonical(given), "these are not the tips that were given");
    this.#fixed = tips.map((tip, seat) => ({ tip, seat })).filter(({ tip }) => tip);
    for (const each of this.#seats) each.tip = null;
  }

  #owed({ deal, seat }) {
    const owed = this.#fixed?.find((each) => each.seat === seat);
    demand(owed && deal === this.#nextDeal && !owed.value && !owed.isMissed, "that seat owed no value");
    return owed;
  }
}
