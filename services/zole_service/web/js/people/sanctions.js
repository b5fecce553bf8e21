// The sanctions in force on the reader: what they are, why, and until when.

import { call, player } from "../api/player.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { dateAndTime, t } from "../page/language.js";

const RECHECK_MS = 60_000;

let known = { player: null, sanctions: [] };
let [asked, timer] = [0, null];

const inForce = () => (known.player === player()?.id ? known.sanctions : []);

/** `kind` is "suspension", "mute", "freeze" or "exclusion". */
export const sanction = (kind) => inForce().find((each) => each.kind === kind);

/** If this fails, what was known stays. The service refuses what it must either way. */
export async function loadSanctions() {
  const number = ++asked;
  const own = player() && (await call("GET", "players/me").catch(() => null));
  if (!own || number !== asked) return;
  known = { player: own.id, sanctions: own.sanctions };
  clearTimeout(timer);
  if (own.sanctions.some(({ until }) => until)) timer = setTimeout(loadSanctions, RECHECK_MS);
  redraw();
}

export const describeSanction = ({ kind, reason, until }) =>
  [
    t(`sanction.${kind}`),
    reason && t("sanction.reason", { reason: t(`reason.${reason}`) }),
    until ? t("sanction.until", { time: dateAndTime(until) }) : t("sanction.no_end"),
  ]
    .filter(Boolean)
    .join(" ");

export const sanctionNotes = () =>
  inForce().map((each) => h("p.sanction", { role: "status" }, describeSanction(each)));
