// What a hall's QR code leads to: a player picks their name once, and then sees their table and place.

import { amount } from "../felt/explanation.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { textField } from "../page/fields.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { lasting } from "../page/storage.js";
import { byName, matches } from "./hall.js";
import { heading, standingsPanel } from "./parts.js";

const MOST_FOUND = 8;

export class PhonePage {
  #hall;
  #sought = "";

  constructor(hall) {
    this.#hall = hall;
  }

  /** A person has one id for a whole season, so the choice also serves at its next stage. */
  get #key() {
    const { season, id } = this.#hall.view;
    return `entrant.${season ?? id}`;
  }

  #choose(entrant) {
    lasting.set(this.#key, entrant);
    this.#sought = "";
    redraw();
  }

  draw() {
    const hall = this.#hall;
    const chosen = lasting.get(this.#key);
    const own = hall.view.standings.find(({ player }) => player === chosen);
    return frame(
      "tournament.hall",
      null,
      h("div.column", heading(hall), own ? this.#card(own) : this.#search()),
      h("div.column", standingsPanel(hall, chosen)),
    );
  }

  #search() {
    const { view, names } = this.#hall;
    const oninput = ({ target }) => {
      this.#sought = target.value.trim();
      redraw();
    };
    const found = this.#sought ? view.standings.filter((row) => matches(row, this.#sought)) : [];
    const option = ({ player }) =>
      h("button", { key: player, onclick: () => this.#choose(player) }, names.get(player));
    return h(
      "section.panel.finding",
      h("h2", t("phone.title")),
      textField(t("phone.find"), "sought", { type: "search", oninput }),
      byName(found).slice(0, MOST_FOUND).map(option),
      this.#sought && found.length === 0 && h("p.soft", t("phone.nobody")),
    );
  }

  #card(own) {
    const { view, names, tournament } = this.#hall;
    const round = tournament.round?.round === view.round ? tournament.round : null;
    const table = round?.tables.find(({ players }) => players.includes(own.player));
    const seat = (entrant, index) =>
      h(
        "li",
        h("div", `${index + 1}. ${names.get(entrant)}`),
        table.points && amount(table.points[index]),
      );
    const place = { n: own.rank, of: view.standings.length };
    return h(
      "section.panel.own-place",
      h("h2", names.get(own.player)),
      own.status !== "active" && h("p", t(`tournament.you.${own.status}`)),
      own.table_number
        ? h("p.own-table", t("phone.table", { table: own.table_number, seat: own.seat + 1 }))
        : own.status === "active" && !tournament.isOver && h("p", t("phone.not_seated")),
      view.round > 0 && h("p.own-entry", t("tournament.placed", place)),
      own.table_number && table && h("ol.rows", table.players.map(seat)),
      h("button", { onclick: () => this.#choose(null) }, t("phone.other")),
    );
  }
}
