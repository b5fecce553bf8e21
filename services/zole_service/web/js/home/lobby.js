// The lists under the welcome: the reader's own tables, the open ones, and their finished ones.

import { call, player } from "../api/player.js";
import { isQueue, seatsSettled } from "../api/seating.js";
import { isTaken, namesOf } from "../felt/names.js";
import { amount } from "../felt/explanation.js";
import { describeRules } from "../felt/terms.js";
import { replayLink, tableLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { dateAndTime, t } from "../page/language.js";
import { explain } from "../page/notices.js";

const REFRESH_MS = 4000;

export class Lobby {
  #lists = { open: null, own: [], finished: [] };
  #failure = null;
  #timer = setInterval(() => document.hidden || this.#refresh(), REFRESH_MS);

  constructor() {
    this.#refresh();
  }

  close() {
    clearInterval(this.#timer);
  }

  async #refresh() {
    const list = async (path, query) => (await call("GET", path, { query, attempts: 1 })).tables;
    await seatsSettled();
    try {
      const [open, own, finished] = await Promise.all([
        list("tables", { status: "waiting", limit: 30 }),
        player() ? list("players/me/tables") : [],
        player() ? list("players/me/history", { limit: 5 }) : [],
      ]);
      [this.#lists, this.#failure] = [{ open, own, finished }, null];
    } catch (problem) {
      this.#failure = problem;
    }
    redraw();
  }

  /** `form` is the id of the form that holds the reader's name. */
  draw(form) {
    const own = this.#lists.own.filter(({ seats, you }) => !seats[you]?.left).map(ownRow);
    const finished = this.#lists.finished.filter((table) => table.deals_played).map(finishedRow);
    const open = this.#lists.open?.filter(isJoinable).map((table) => openRow(table, form));
    const note = open ? open.length === 0 && t("lobby.empty") : t("loading");
    return [
      own.length > 0 && section("own", own),
      section("open", open, this.#failure ? explain(this.#failure) : note),
      finished.length > 0 && section("finished", finished),
    ];
  }
}

const isJoinable = (table) => table.you === null && !isQueue(table);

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
    table.your_turn ? t("your_turn") : t(`status.${table.status}`),
    h(
      "a.button.primary",
      { href: tableLink({ table: table.id }), ...describedBy(table) },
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

const finishedRow = (table) =>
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
