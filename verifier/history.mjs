// Checks one table's chain, sealed parts, signatures and shuffles, as docs/contributors/events.md specifies them.
// It does not know the rules of play.

import { canonical, demand, digest, fromHex, hex, reasonOf, sha256 } from "./primitives.mjs";
import { Chains } from "./chains.mjs";
import { automaticCut, deal, draw } from "./shuffle.mjs";

const SIGNED = ["deal_finished", "deal_voided", "table_closed"];
const ZEROS = new Uint8Array(32);

const same = (one, other) => canonical(one) === canonical(other);

/**
 * The `verdict` on a table's events, with `keys` from `trustedKeys`: "proved"; "unproved", with the
 * `doubt` "untrusted_key" or "no_close"; or "unsound", with the first bad `seq` and the `reason`.
 * A sound history also has `deals`: for each, whose word it `restsOn`, who `missed` a reveal, whether it took
 * `looseEntropy`, and the seat that cut by hand, as `cutBySeat`.
 */
export async function checkHistory(events, keys) {
  const history = new History(keys);
  try {
    for (const event of events) await history.add(event);
  } catch (error) {
    return { verdict: "unsound", seq: error.seq ?? history.last.seq + 1, reason: reasonOf(error) };
  }
  const doubt = history.untrusted ? "untrusted_key" : history.last.type === "table_closed" ? null : "no_close";
  const { shuffles, deals } = history;
  return { verdict: doubt ? "unproved" : "proved", doubt, events: events.length, shuffles, deals };
}

/** Joins those of a history's `deals` that are alike and in a row. Each run has a `first` and a `last` deal. */
export function runsOf(deals) {
  const runs = [];
  for (const { deal, ...shuffle } of deals) {
    if (runs.length > 0 && same(runs.at(-1).shuffle, shuffle)) runs.at(-1).last = deal;
    else runs.push({ first: deal, last: deal, shuffle });
  }
  return runs;
}

/** The `seq` of the first signed event in which two histories of one table differ, if there is one. */
export function forkOf(events, others) {
  return events.find(({ seq, hash, signature }) => signature && others[seq - 1] && others[seq - 1].hash !== hash)?.seq;
}

class History {
  last = { seq: 0, hash: hex(ZEROS), at: "" };
  next = { seed: null, pool: ZEROS };
  withheld = [];
  shuffles = 0;
  chains = new Chains();
  deals = [];
  untrusted = false;

  constructor(keys) {
    this.keys = keys;
  }

  async add(event) {
    await this.checkChain(event);
    await this.checkSignature(event);
    await this.chains.add(event);
    await this.checkShuffle(event);
    this.last = event;
  }

  async checkChain({ hash, opened, signature, ...chained }) {
    const { last } = this;
    demand(last.type !== "table_closed", "it comes after the close");
    demand(chained.seq === last.seq + 1, "it is out of its place");
    demand(last.seq === 0 || chained.table === last.table, "it is of another table");
    demand(hex(await digest(chained)) === hash, "its hash does not match");
    demand(chained.prev === last.hash, "it does not follow the event before it");
    demand(chained.at >= last.at, "its time goes backwards");
    if (opened !== undefined) demand(hex(await digest(opened)) === chained.sealed, "that is not what was sealed");
    else if (chained.sealed) this.withheld.push(chained);
    if (SIGNED.includes(chained.type)) {
      const over = chained.type === "table_closed" ? Infinity : chained.data.deal;
      const due = this.withheld.find(({ data }) => data.deal <= over);
      demand(!due, "its sealed part is withheld", due?.seq);
    }
  }

  async checkSignature({ table, seq, hash, type, signature }) {
    demand(SIGNED.includes(type) === (signature !== undefined), "a signature is missing or misplaced");
    if (signature === undefined) return;
    const key = this.keys.get(signature.key);
    const message = `zole-event-v1\n${table}\n${seq}\n${hash}`;
    if (key) demand(await key.holds(fromHex(signature.value), message), "its signature does not hold");
    else this.untrusted = true;
  }

  async checkShuffle({ type, by, data, opened }) {
    const { next, current } = this;
    if (type === "table_created") {
      this.options = data;
    } else if (type === "seed_committed") {
      next.isStirred = false;
      next.seed = opened && fromHex(opened.data.seed);
      if (opened) demand(hex(await sha256(next.seed)) === data.commitment, "the seed breaks its commitment");
    } else if (type === "entropy_added") {
      next.pool = await sha256(next.pool, fromHex(data.digest));
      next.isStirred = by.kind === "player";
    } else if (type === "dealer_drawn" && next.seed) {
      const pool = (await this.chains.pool()) ?? next.pool;
      demand(same(data, await draw({ ...next, pool }, this.options.seats)), "the seed gives another draw");
    } else if (type === "deal_started") {
      demand(next.seed !== null, "no seed was committed to");
      const pool = await this.chains.pool();
      const looseEntropy = next.isStirred && !pool;
      const said = { deal: data.deal, ...this.chains.spend(), looseEntropy, cutBySeat: null };
      if (!this.options.preset_deals) this.deals.push(said);
      this.current = { ...next, pool: pool ?? next.pool, said };
      this.next = { seed: null, pool: ZEROS };
    } else if (type === "pack_cut") {
      current.position = data.position;
      if (this.options.rules.cut === "manual") current.said.cutBySeat = data.seat;
      else if (current.seed) demand(data.position === (await automaticCut(current)), "the seed gives another cut");
    } else if (type === "cards_dealt" && current.seed && opened && !this.options.preset_deals) {
      demand(current.position >= 1 && current.position <= 25, "the pack was not cut");
      demand(same(opened.data, await deal(current, current.position)), "the shuffle gives other cards");
      this.shuffles++;
    }
  }
}
