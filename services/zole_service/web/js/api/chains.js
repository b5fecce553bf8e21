// This browser's entropy chains, whose secrets outlast a reload.
//
// A kept chain has its `secret`, and its `tip`, which is the secret hashed `length` times. Once a
// value has been sent, that is the tip, and `sent` has the tip before it and the terms it was for.

import { lasting } from "../page/storage.js";
import { randomHex } from "./requests.js";
import { hashed } from "./sha256.js";

const LENGTH = 1000;
const MOST_KEPT = 100;

const kept = () => lasting.get("chains") ?? [];

function keep(chain) {
  const others = kept().filter(({ secret }) => secret !== chain.secret);
  lasting.set("chains", [chain, ...others].slice(0, MOST_KEPT));
  return chain;
}

/** Starts a chain, and returns its tip. */
export function newChain() {
  const secret = randomHex(32);
  return keep({ secret, length: LENGTH, tip: hashed(secret, LENGTH) }).tip;
}

/**
 * The `value` behind a tip, and whether the chain `isSpent` and needs replacing. `terms` spell out
 * all else that the shuffle depends on. A value is only ever given for one set of terms, since
 * whoever changes them after seeing it can choose the cards. Another device's chain has no value here.
 */
export function valueBehind(tip, terms) {
  let chain = kept().find((each) => each.tip === tip || each.sent?.tip === tip);
  if (!chain) return {};
  if (chain.tip === tip && chain.length > 0) {
    const length = chain.length - 1;
    chain = keep({ ...chain, length, tip: hashed(chain.secret, length), sent: { tip, terms } });
  }
  if (chain.sent.tip !== tip || chain.sent.terms !== terms) return { isSpent: true };
  return { value: chain.tip, isSpent: chain.length <= 1 };
}
