// The reader's notices: each is told as it arrives, on whatever screen is open.

import { call, player } from "../api/player.js";
import { Stream } from "../api/stream.js";
import { isolated } from "../felt/names.js";
import { address } from "../page/address.js";
import { hasText, signed, t } from "../page/language.js";
import { notify } from "../page/notices.js";
import { describeSanction, loadSanctions, sanction } from "./sanctions.js";

const PATH = "players/me/notices";
// A notice can outrun the answer that takes the reader to its table.
const SETTLE_MS = 1000;
// The table on show tells of everything else by itself.
const TOLD_AT_ITS_TABLE = ["rematch_offered", "unseated"];

const listeners = new Set();
const readers = [];
let following = null;

/** `listener` gets each new notice, or none when some may have come. Returns the way to stop that. */
export function onNotices(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** `reader` gets every notice, also those that came while nobody was looking. */
export const onEachNotice = (reader) => readers.push(reader);

/** Follows the notices of whoever is this browser's player now. */
export function followNotices() {
  const id = player()?.id;
  if (following?.id === id) return;
  following?.stream.stop();
  following = id && { id, stream: openStream() };
  loadSanctions();
}

function openStream() {
  let after = null;
  const id = player().id;
  const pass = (notice) => id === player()?.id && readers.forEach((reader) => reader(notice));
  const spread = (notice) => {
    if (!notice || notice.type.startsWith("sanction_")) loadSanctions();
    listeners.forEach((listener) => listener(notice));
  };
  return new Stream({
    path: `${PATH}/stream`,
    tickets: `${PATH}/tickets`,
    // One window at a time is enough, which leaves connections for two tables side by side.
    isWanted: () => !document.hidden && document.hasFocus(),
    // What came meanwhile may be over, so it is not told: the screens fetch what is so now.
    async catchUp() {
      for (;;) {
        const page = await call("GET", PATH, { query: { after }, attempts: 1 });
        after = page.next;
        page.notices.forEach(pass);
        if (page.notices.length === 0) return after;
      }
    },
    onOpen: spread,
    onMessage(notice) {
      after = notice.seq;
      pass(notice);
      spread(notice);
      setTimeout(() => tell(notice), SETTLE_MS);
    },
  });
}

async function tell(notice) {
  const { type, table, by, chips } = notice;
  if (type === "sanction_imposed") return notify(describeSanction(notice));
  if (type === "your_turn" && sanction("suspension")) return;
  const isOnShow = table && table === address().table;
  if (!hasText(`notice.${type}`) || (isOnShow && !TOLD_AT_ITS_TABLE.includes(type))) return;
  const sender = by && (await call("GET", `players/${by}`).catch(() => null));
  const name = isolated(sender?.name ?? t("people.someone"));
  notify(t(`notice.${type}`, { name, chips: signed(chips) }));
}
