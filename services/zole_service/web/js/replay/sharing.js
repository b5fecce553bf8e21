// Share links, which open a private table's finished deals to those who were not at it.

import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { confirmThen, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { complain, copyLink, notify } from "../page/notices.js";

/** A share link does not open the live view, so this makes as much of one as a replay needs. */
export async function sharedView(get) {
  const table = await get("preview");
  const sheet = table.status === "closed" && (await get("score-sheet"));
  return { ...table, closing_parts: sheet ? sheet.closing_parts : [] };
}

const canShare = ({ view }) => view.private && view.you !== null && !view.fixture;

/** Gives a private table's player its code, so that the address works for a friend as it stands. */
export async function shareByAddress(replay) {
  if (!canShare(replay)) return;
  const made = await call("POST", `${tablePath(replay.id)}/share`).catch(() => null);
  replay.share = made?.share ?? replay.share;
}

export function shareButtons(replay) {
  const mayShare = canShare(replay);
  const change = async (method) => {
    replay.share = (await call(method, `${tablePath(replay.id)}/share`))?.share;
    history.replaceState(null, "", replay.link);
    redraw();
  };
  const copy = () =>
    mayShare ? change("POST").then(() => copyLink(replay.link), complain) : copyLink(replay.link);
  const revoke = () => change("DELETE").then(() => notify(t("unshare.done")), complain);
  return [
    h("button", { onclick: copy }, t("replay.link")),
    mayShare &&
      replay.share &&
      h("button", { onclick: () => confirmThen("unshare", revoke) }, t("unshare.yes")),
    replay.view.private &&
      h("p.soft.wide", t(replay.share ? "replay.link_opens" : "replay.link_private")),
  ];
}
