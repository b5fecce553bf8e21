// The guest who uses this browser. Their token goes into headers, and never into a URL.

import { redraw } from "../page/app.js";
import { lasting } from "../page/storage.js";
import { request } from "./requests.js";

export const player = () => lasting.get("player");

/** The name last used here, which outlives a token. */
export const lastName = () => player()?.name ?? lasting.get("name") ?? "";

/** Whether this browser had a player, whose token has stopped working. */
export const wasSignedOut = () => !player() && Boolean(lasting.get("name"));

/** Calls the API as this browser's player, or as nobody. A token that is refused is forgotten. */
export async function call(method, path, options) {
  const token = player()?.token;
  try {
    return await request(method, path, { token, ...options });
  } catch (problem) {
    if (problem.status === 401 && token && player()?.token === token) {
      lasting.set("name", player().name);
      lasting.set("player", null);
      redraw();
    }
    throw problem;
  }
}

/** Whether signing in under this name would rename this browser's player. */
export const wouldRename = (name) => Boolean(player()) && player().name !== name.trim();

/** Makes sure that there is a player, and that this is their name. */
export async function signIn(name) {
  const body = { name: name.trim() };
  if (wouldRename(name)) {
    const renamed = await call("PATCH", "players/me", { body });
    lasting.set("player", { ...player(), name: renamed.name });
  }
  if (!player()) lasting.set("player", await request("POST", "players", { body }));
  lasting.set("name", player().name);
}

/** Becomes the player whose recovery code or link this is. */
export async function signInWithCode(code, deviceName) {
  const before = player();
  keep(await request("POST", "devices", { body: { code, device_name: deviceName } }));
  if (before) await endDeviceOf(before.token);
}

/** Takes a token that this browser has given up off its player's list, unless it is their last. */
async function endDeviceOf(token) {
  const options = { token, attempts: 1 };
  const listed = await request("GET", "players/me/devices", options).catch(() => null);
  if (!listed?.recovery_code_made_at && !(listed?.devices.length > 1)) return;
  const { id } = listed.devices.find(({ current }) => current);
  await request("DELETE", `players/me/devices/${id}`, options).catch(() => null);
}

export async function signOut(device) {
  await call("DELETE", `players/me/devices/${device}`);
  lasting.set("player", null);
  lasting.set("name", null);
}

/** The first use of a new token ends every other token and code. */
export async function shutOthersOut() {
  keep(await call("POST", "players/me/tokens"));
  await call("GET", "players/me");
}

function keep(signedIn) {
  lasting.set("player", signedIn);
  lasting.set("name", signedIn.name);
}
