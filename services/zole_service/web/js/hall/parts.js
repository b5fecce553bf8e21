// What several of a hall's screens show.

import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { submitting } from "../page/fields.js";
import { t } from "../page/language.js";
import { qrCode } from "../page/qr.js";
import { lasting } from "../page/storage.js";
import { standingsTable } from "../tournament/standings.js";
import { describeStage, describeWait, titleOf } from "../tournament/words.js";

/** Whether this page's own address means "this computer", and so is of no use on a phone. */
export const isLoopback = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);

/** A link as other devices in the room must open it, or null if that is not known. */
export function linkInRoom(place) {
  const url = new URL(playLink(place));
  if (!isLoopback) return url.href;
  const host = lasting.get("room-host");
  if (!host) return null;
  url.host = host;
  return url.href;
}

export const phoneLink = ({ id, invite }) => linkInRoom({ tournament: id, invite });

export function phoneCorner(tournament) {
  const link = phoneLink(tournament);
  return link && h("div.corner", h("small", t("phone.scan")), qrCode(link, t("phone.link")));
}

export const heading = ({ tournament, view }, ...more) =>
  h(
    "section.panel",
    { key: "heading" },
    h("h1", h("bdi", titleOf(view))),
    h("p.progress", h("span.tag.gold", describeStage(view)), " ", describeWait(tournament)),
    !tournament.isConnected && h("p.loss", { role: "status" }, t("reconnecting")),
    more,
  );

export function standingsPanel({ view, names }, chosen) {
  const name = ({ player }) => h(player === chosen ? "b.chosen" : "span", names.get(player));
  return h(
    "section.panel",
    { key: "standings" },
    h("h2", t(view.round > 0 ? "tournament.standings" : "tournament.entrants")),
    view.standings.length > 0
      ? standingsTable({ view }, view.standings, name)
      : h("p.soft", t("tournament.nobody")),
    view.season && h("a.button", { href: playLink({ season: view.season }) }, t("season.table")),
  );
}

/** A panel that opens when its title is pressed. */
export const folded = (key, title, ...content) =>
  h(`details.panel.folded.${key}`, h("summary", h("h2", title)), h("div.column", content));

/** A form that is emptied once `send` has succeeded, and keeps what was typed if it has not. */
export function sendingForm(key, send, ...content) {
  const onsubmit = (event) => {
    const form = event.currentTarget;
    return submitting((...sent) => send(...sent).then(() => form.reset()))(event);
  };
  return h("form", { key, onsubmit }, content);
}
