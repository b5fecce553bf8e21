// The guest who uses this browser. Their token goes into headers, and never into a URL.

import { lasting } from "../page/storage.js";
import { request } from "./requests.js";

export const player = () => lasting.get("player");

/** The name last used here, which outlives a token. */
export const lastName = () => player()?.name ?? lasting.get("name") ?? "";

/** Calls the API as this browser's player, or as nobody. A token that is refused is forgotten. */
export async function call(method, path, options) {
  const token = player()?.token;
  try {
    return await request(method, path, { token, ...options });
  } catch (problem) {
    if (problem.status === 401 && player()?.token === token) lasting.set("player", null);
    throw problem;
  }
}

/** Whether signing in under this name would rename this browser's player. */
export const wouldRename = (name) => Boolean(player()) && player().name !== name.trim();

/** Makes sure that there is a player, and that this is their name. */
export async function signIn(name) {
  const body = { name: name.trim() };
  if (wouldRename(name)) {
    try {
      const renamed = await call("PATCH", "players/me", { body });
      lasting.set("player", { ...player(), name: renamed.name });
    } catch (problem) {
      if (problem.status !== 401) throw problem;
    }
  }
  if (!player()) lasting.set("player", await request("POST", "players", { body }));
  lasting.set("name", player().name);
}

/** Signs in and then acts. If the kept token was revoked meanwhile, it starts as a new guest. */
export async function asPlayer(name, act) {
  await signIn(name);
  try {
    return await act();
  } catch (problem) {
    if (problem.status !== 401) throw problem;
    await signIn(name);
    return act();
  }
}
