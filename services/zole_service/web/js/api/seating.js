// The ways to sit down. Each starts an entropy chain for the shuffles, and answers with the view.

import { newChain } from "./chains.js";
import { call, player } from "./player.js";
import { randomHex, tablePath } from "./requests.js";

const sit = (path, body) =>
  call("POST", path, { body: { ...body, entropy: randomHex(), entropy_chain: newChain() } });

export const createTable = (table) => sit("tables", table);
export const quickMatch = (wish) => sit("quick-match", wish);
export const joinRematch = (id) => sit(`${tablePath(id)}/rematch`);

let leaving = Promise.resolve();

/** Gives up a seat at a table that has not started. Resolves to whether it did. */
export function stopWaiting(id) {
  const leave = async () => {
    // Asked afresh, since leaving a table that has started cannot be undone.
    const view = player() && (await call("GET", tablePath(id)));
    if (!view || !isQueue(view) || view.you === null) return false;
    await call("DELETE", `${tablePath(id)}/seats/me`);
    return true;
  };
  const left = leave();
  leaving = left.catch(() => {});
  return left;
}

/** Resolves once no seat is being given up, so that a list of one's tables is true. */
export const seatsSettled = () => leaving;

/** Whether the table is waiting, and gives out its own seats, so that no link leads to one. */
export const isQueue = ({ status, origin }) =>
  status === "waiting" && ["quick_match", "rematch"].includes(origin);

export async function joinTable(id, invite) {
  try {
    return await sit(`${tablePath(id)}/seats`, { invite });
  } catch (problem) {
    if (problem.code !== "already_seated") throw problem;
    return call("GET", tablePath(id));
  }
}
