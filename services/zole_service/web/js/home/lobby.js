// The lists under the welcome: invitations, the reader's tables, open ones and those to watch.

import { call, player } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { isQueue, seatsSettled } from "../api/seating.js";
import { Stream } from "../api/stream.js";
import { isTaken, namesOf } from "../felt/names.js";
import { amount } from "../felt/explanation.js";
import { describeRules } from "../felt/terms.js";
import { replayLink, playLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { dateAndTime, t } from "../page/language.js";
import { complain, explain } from "../page/notices.js";
import { onNotices } from "../people/inbox.js";
import { sanction } from "../people/sanctions.js";

// No stream tells of games in play, so the lists are also fetched now and then.
const REFRESH_MS = 20_000;
const LEAST_GAP_MS = 3000;
const [MOST_OPEN, MOST_INVITATIONS] = [30, 5];

export class Lobby {
  #lists = { open: null, playing: [], own: [], invited: [], finished: [] };
  /** What the stream has told since the lists were asked for, by table. Null: it waits no more. */
  #changes = new Map();
  #failure = null;
  #asked = 0;
  #soon = null;
  #isClosed = false;
  #timer = setInterval(() => document.hidden || this.#refresh(), REFRESH_MS);
  #stopNotices = onNotices(() => this.#refreshSoon());
  #stream = new Stream({
    path: "lobby/stream",
    tickets: "lobby/tickets",
    onOpen: () => this.#refresh(),
    onMessage: ({ table, listing }) => {
      if (table) this.#changes.set(table, listing);
      if (!listing) this.#refreshSoon();
      redraw();
    },
  });

  constructor() {
    this.#refresh();
  }

  close() {
    clearInterval(this.#timer);
    clearTimeout(this.#soon);
    this.#isClosed = true;
    this.#stopNotices();
    this.#stream.stop();
  }

  #refreshSoon() {
    if (this.#isClosed) return;
    this.#soon ??= setTimeout(() => {
      this.#soon = null;
      this.#refresh();
    }, LEAST_GAP_MS);
  }

  async #refresh() {
    const list = async (path, query) => (await call("GET", path, { query, attempts: 1 })).tables;
    await seatsSettled();
    const [asked, known] = [++this.#asked, new Map(this.#changes)];
    try {
      const [open, playing, own, invited, finished] = await Promise.all([
        list("tables", { status: "waiting", limit: MOST_OPEN }),
        list("tables", { status: "playing", limit: 10 }),
        player() ? list("players/me/tables") : [],
        player() ? invitedTables() : [],
        player() ? list("players/me/history", { limit: 5 }) : [],
      ]);
      if (asked !== this.#asked) return;
      [this.#lists, this.#failure] = [{ open, playing, own, invited, finished }, null];
      for (const [id, listing] of known) {
        if (this.#changes.get(id) === listing) this.#changes.delete(id);
      }
    } catch (problem) {
      this.#failure = problem;
      if (problem.isTransient || problem.status === 401) this.#refreshSoon();
    }
    redraw();
  }

  get #open() {
    if (!this.#lists.open) return null;
    const tables = new Map([...this.#lists.open.map((each) => [each.id, each]), ...this.#changes]);
    return [...tables.values()]
      .filter((table) => table && isJoinable(table))
      .sort((a, b) => b.created_at.localeCompare(a.created_at))
      .slice(0, MOST_OPEN);
  }

  /** `form` is the id of the form that holds the reader's name. */
  draw(form) {
    const isSeated = ({ seats, you }) => you !== null && !seats[you].left;
    const own = this.#lists.own.filter(isSeated).map(ownRow);
    const invited = this.#lists.invited.map((table) => invitedRow(table, () => this.#refresh()));
    const playing = this.#lists.playing.filter(({ you }) => you === null).map(playingRow);
    const finished = this.#lists.finished.filter((table) => table.deals_played).map(finishedRow);
    const open = this.#open?.map((table) => openRow(table, form));
    const note = open ? open.length === 0 && t("lobby.empty") : t("loading");
    return [
      invited.length > 0 && section("invited", invited),
      own.length > 0 && section("own", own),
      section("open", open, this.#failure ? explain(this.#failure) : note),
      playing.length > 0 && section("playing", playing),
      finished.length > 0 && section("finished", finished),
    ];
  }
}

/** The tables that the reader is invited to, rematches included. One may be gone by now. */
async function invitedTables() {
  const { invitations } = await call("GET", "players/me/invitations", { attempts: 1 });
  const previews = invitations
    .slice(0, MOST_INVITATIONS)
    .map(({ table }) => call("GET", `${tablePath(table)}/preview`).catch(() => null));
  return (await Promise.all(previews)).filter(Boolean);
}

// The stream is the same for everyone, so its tables have no `you`.
const isJoinable = (table) =>
  !isQueue(table) && !table.seats.some((seat) => seat.player && seat.player === player()?.id);

const section = (name, rows, note) =>
  h(
    "section.panel",
    { key: name },
    h("h2", t(`lobby.${name}`)),
    note ? h("p.soft", note) : h("ul.rows", rows),
  );

const taken = ({ seats }) => seats.filter(isTaken).map(({ seat }) => seat);

function row(table, about, ...ends) {
  const names = namesOf(table, taken(table)) || t("lobby.nobody");
  const title = h("b", { id: `table-${table.id}` }, names);
  return h("li", { key: table.id }, h("div", title, h("p.soft", about)), ends);
}

const describedBy = ({ id }) => ({ "aria-describedby": `table-${id}` });

const ownRow = (table) =>
  row(
    table,
    table.your_turn && !sanction("suspension") ? t("your_turn") : t(`status.${table.status}`),
    h(
      "a.button.primary",
      { href: playLink({ table: table.id }), ...describedBy(table) },
      t("lobby.return"),
    ),
  );

const openRow = (table, form) =>
  row(
    table,
    describeRules(table),
    h("span.tag.light", `${taken(table).length}/${table.seats.length}`),
    h("button", { form, value: table.id, ...describedBy(table) }, t("join")),
  );

export const finishedRow = (table) =>
  row(
    table,
    `${dateAndTime(table.closed_at)} · ${t("count.deals", { n: table.deals_played })}`,
    table.you !== null && amount(table.seats[table.you].score),
    h(
      "a.button",
      { href: replayLink({ table: table.id }), ...describedBy(table) },
      t("replay.open"),
    ),
  );

const playingRow = (table) =>
  row(
    table,
    describeRules(table),
    h("a.button", { href: playLink({ table: table.id }), ...describedBy(table) }, t("lobby.watch")),
  );

function invitedRow(table, onDeclined) {
  const decline = () =>
    call("DELETE", `${tablePath(table.id)}/invitations/me`).then(onDeclined, complain);
  const href = playLink({ table: table.id, invited: 1 });
  return row(
    table,
    [table.origin === "rematch" && `${t("lobby.rematch")} · `, describeRules(table)],
    h(
      "span.answers",
      h("a.button.primary", { href, ...describedBy(table) }, t("lobby.look")),
      h("button", { onclick: decline, ...describedBy(table) }, t("lobby.decline")),
    ),
  );
}
