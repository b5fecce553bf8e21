// The ways to sit down. Each sends entropy for the first shuffle, and answers with the view.

import { call } from "./player.js";
import { randomText, tablePath } from "./requests.js";

const sit = (path, body) => call("POST", path, { body: { ...body, entropy: randomText() } });

export const createTable = (table) => sit("tables", table);
export const quickMatch = (wish) => sit("quick-match", wish);
export const joinRematch = (id) => sit(`${tablePath(id)}/rematch`);

export async function joinTable(id, invite) {
  try {
    return await sit(`${tablePath(id)}/seats`, { invite });
  } catch (problem) {
    if (problem.code !== "already_seated") throw problem;
    return call("GET", tablePath(id));
  }
}
