// The reader's tournaments, whatever screen is open: the call to their table, and the home's list.
//
// The call follows from what is so now, and not from a notice, which a sleeping page would miss.

import { call, player } from "../api/player.js";
import { Problem } from "../api/requests.js";
import { isolated } from "../felt/names.js";
import { address, playLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { dateAndTime, t } from "../page/language.js";
import { lasting } from "../page/storage.js";
import { onEachNotice } from "../people/inbox.js";
import { describeStage, titleOf } from "./words.js";

// Notices reach only the window that has the focus, so an entrant's page also asks.
const ASK_EVERY_MS = 10_000;
const [MOST_ASKED, MOST_PAST] = [50, 3];
const LASTING_NOTICES = [
  "tournament_cancelled",
  "removed_from_tournament",
  "ruling_made",
  "ruling_revoked",
  "assistant_added",
];

let own = { reader: null, tournaments: [], news: new Map() };
let [asked, hasFailed, soon] = [0, false, null];

const isLive = ({ status }) => ["open", "playing"].includes(status);
const current = () => (own.reader === player()?.id ? own : { tournaments: [], news: new Map() });

for (const waking of ["focus", "online", "pageshow", "visibilitychange"]) {
  addEventListener(waking, () => document.hidden || followOwnTournaments());
}
setInterval(() => {
  if (!document.hidden && (hasFailed || current().tournaments.some(isLive))) refresh();
}, ASK_EVERY_MS);

onEachNotice((notice) => {
  if (LASTING_NOTICES.includes(notice.type)) own.news.set(notice.seq, notice);
  if (notice.tournament || notice.type === "table_closed") followOwnTournaments();
});

/** Asks again, once for all the causes of one moment. */
export function followOwnTournaments() {
  const reader = player()?.id;
  if (own.reader !== reader) own = { reader, tournaments: [], news: new Map() };
  soon ??= Promise.resolve().then(refresh);
}

async function refresh() {
  soon = null;
  if (!player() || own.reader !== player().id) return;
  const [mine, number] = [own, ++asked];
  try {
    const options = { query: { limit: MOST_ASKED }, attempts: 1 };
    const { tournaments } = await call("GET", "players/me/tournaments", options);
    if (number !== asked) return;
    [mine.tournaments, hasFailed] = [tournaments, false];
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    hasFailed = true;
  }
  redraw();
}

/** The table that waits for the reader in this tournament, if one does. */
const tableAt = ({ status, you }) => status === "playing" && !you?.table_finished && you?.table;

/** What stays at the top of every screen but the club's big one, until it is dealt with. */
export function tournamentBanners() {
  const here = address();
  if (here.screen === "room") return null;
  const isAt = (table) => here.table === table && !location.pathname.endsWith("/replay");
  const { tournaments, news } = current();
  const calls = tournaments
    .filter((view) => tableAt(view) && !isAt(tableAt(view)))
    .map((view) =>
      h(
        "a.banner.round-call",
        { key: view.id, href: playLink({ table: tableAt(view) }) },
        t("tournament.round_begun", { n: view.round }),
      ),
    );
  const readKey = `news_read.${own.reader}`;
  const told = [...news.values()].find(({ seq }) => seq > (lasting.get(readKey) ?? 0));
  const dismiss = () => {
    lasting.set(readKey, told.seq);
    redraw();
  };
  const title = titleOf(tournaments.find(({ id }) => id === told?.tournament) ?? {});
  return h(
    "div.banners",
    { "aria-live": "polite" },
    calls,
    told &&
      h(
        "div.banner",
        h("p", t(`tournament.news.${told.type}`, { name: isolated(title) })),
        h("button", { "aria-label": t("close"), onclick: dismiss }, "✕"),
      ),
  );
}

/** Those that go on, and the last few that are over. */
export function ownTournamentsPanel() {
  const { tournaments } = current();
  const past = tournaments.filter((view) => !isLive(view)).slice(0, MOST_PAST);
  const rows = [...tournaments.filter(isLive), ...past].map(row);
  return (
    rows.length > 0 &&
    h("section.panel.own-tournaments", h("h2", t("tournament.list.own")), h("ul.rows", rows))
  );
}

function row(view) {
  const { id, status, you, round, starts_at: startsAt, entrants } = view;
  const start = startsAt
    ? t("tournament.starts_at", { time: dateAndTime(startsAt) })
    : t("tournament.starts_by_hand");
  const hasPlace = you && round > 0 && status !== "cancelled";
  return h(
    "li",
    { key: id },
    h(
      "div",
      h("b", { id: `own-${id}` }, h("bdi", titleOf(view))),
      h("p", status === "open" ? start : describeStage(view)),
      hasPlace && h("p", t("tournament.placed", { n: you.rank, of: entrants })),
      isLive(view) && you && you.status !== "active" && h("p.loss", t(`tournament.you.${you.status}`)),
    ),
    h(
      "a.button",
      { href: playLink({ tournament: id }), "aria-describedby": `own-${id}` },
      t("tournament.open"),
    ),
  );
}
