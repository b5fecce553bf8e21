// An operator's token is kept for this tab alone, and is gone when the tab closes.

import { thisTab } from "../page/storage.js";
import { Problem, request } from "./requests.js";

export const isOperator = () => thisTab.get("operator") !== null;

export const signOut = () => thisTab.set("operator", null);

export async function signIn(token) {
  // Anything else cannot go into a header, and the browser would call that a network failure.
  if (!/^[ -~]+$/.test(token)) throw new Problem(401, { code: "invalid_token" });
  await request("GET", "operator/tables", { token, query: { limit: 1 } });
  thisTab.set("operator", token);
}

export async function callAsOperator(method, path, options) {
  try {
    return await request(method, path, { token: thisTab.get("operator"), ...options });
  } catch (problem) {
    if (problem.status === 401) signOut();
    throw problem;
  }
}
