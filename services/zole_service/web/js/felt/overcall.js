// An overcall: at some tables a zole takes the contract from a mazā zole that was bid before it.

import { t } from "../page/language.js";
import { nameOf } from "./names.js";

/** `{lost, won}`, each a bid, or null if there was no overcall. */
export function overcallIn(bids = []) {
  const [lost, won] = bids.filter(({ contract }) => contract !== "pass");
  return won ? { lost, won } : null;
}

export function describeOvercall(scene, bids) {
  const overcall = overcallIn(bids);
  if (!overcall) return null;
  const [name, other] = [overcall.won, overcall.lost].map(({ seat }) => nameOf(scene, seat));
  return t("overcall.told", { name, other, bid: t(`contract.${overcall.won.contract}`) });
}
