// The standings as a table, and the tables of any round.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { amount } from "../felt/explanation.js";
import { botEntrantName, isolated } from "../felt/names.js";
import { replayLink, playLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice } from "../page/fields.js";
import { t } from "../page/language.js";

/** Each entrant's name by id. Those of one name get the start of their id, which never changes. */
export function entrantNames(view) {
  return new Map([...nameParts(view)].map(([id, { name, suffix }]) => [id, name + suffix]));
}

/** The same, with the name apart from its suffix, which in a hall is the start number. */
export function nameParts({ standings, venue }) {
  const plain = ({ player, name, bot }) =>
    bot ? botEntrantName(player) : (name ?? t("seat.former"));
  const look = (row) => plain(row).normalize("NFKC").toLowerCase();
  const counts = new Map();
  for (const row of standings) counts.set(look(row), (counts.get(look(row)) ?? 0) + 1);
  const mark = (row) => (venue === "hall" ? row.number : row.player.slice(0, 4));
  const parts = (row) => {
    const isShared = !row.bot && counts.get(look(row)) > 1;
    const club = isShared && row.club ? ` (${isolated(row.club)})` : "";
    return { name: isolated(plain(row)) + club, suffix: isShared ? ` #${mark(row)}` : "" };
  };
  return new Map(standings.map((row) => [row.player, parts(row)]));
}

/** `rows` are some of the standings, for a screen that shows them a page at a time.
 * Without `drawName`, names lead to profiles and each tie says what broke it. */
export function standingsTable({ view, round }, rows = view.standings, drawName = null) {
  const [names, own] = [entrantNames(view), player()?.id];
  const numbers = new Map(round?.tables.map(({ id }, index) => [id, index + 1]));
  const hasScores = view.round > 0;
  const tableOf = (row) => row.table_number ?? numbers.get(row.table ?? "");
  const hasTables = view.standings.some(tableOf);
  const heads = [hasTables && "table", hasScores && "match_points", hasScores && "points"];
  const line = (row) =>
    h(
      "tr",
      { key: row.player, class: row.player === own && "own" },
      h("td", row.rank),
      h(
        "th",
        { scope: "row" },
        h(
          "div.entrant",
          drawName ? drawName(row) : profileLink(row, names.get(row.player)),
          " ",
          row.status !== "active" && h("span.tag", t(`tournament.entrant.${row.status}`)),
          row.prize > 0 && h("span.tag.gold", t("count.chips", { n: row.prize })),
        ),
        !drawName && row.tie_break && h("p.soft.tie", t(`tournament.tie.${row.tie_break}`)),
      ),
      hasTables && h("td", tableOf(row) ?? "–"),
      hasScores && [h("td", h("b", row.match_points)), h("td", amount(row.points))],
    );
  return h(
    "table.ranking",
    h(
      "thead",
      h(
        "tr",
        h("th", { scope: "col" }, "#"),
        h("th", { scope: "col" }, t("tournament.player")),
        heads.map((name) => name && h("th", { scope: "col" }, t(`tournament.${name}`))),
      ),
    ),
    h("tbody", rows.map(line)),
  );
}

const profileLink = ({ player: id, bot, name }, text) =>
  bot || name === null ? text : h("a", { href: playLink({ player: id }) }, text);

/** The latest round's tables, or those of the earlier round that the reader picks. */
export class RoundPanel {
  #tournament;
  #earlier = null;

  constructor(tournament) {
    this.#tournament = tournament;
  }

  draw() {
    const tournament = this.#tournament;
    const { round: latest, path } = tournament;
    if (!latest) return null;
    const pick = ({ target }) => {
      const number = Number(target.value);
      const fetch = () => call("GET", `${path}/rounds/${number}`);
      this.#earlier = number === latest.round ? null : { number, round: new Fetched(fetch) };
      redraw();
    };
    const shown = this.#earlier?.number ?? latest.round;
    const numbers = Array.from({ length: latest.round }, (_, index) => [index + 1, index + 1]);
    const list = (round) => tableList(tournament, round);
    return h(
      "section.panel.round",
      { key: "round" },
      h("h2", t("tournament.round_tables", { n: shown })),
      latest.round > 1 && choice(t("tournament.pick_round"), { value: shown, onchange: pick }, numbers),
      this.#earlier ? this.#earlier.round.draw(list) : list(latest),
    );
  }
}

function tableList({ view, isOver }, round) {
  const [names, own] = [entrantNames(view), player()?.id];
  const row = ({ id, players, points, finished }, index) => {
    const isOwn = players.includes(own);
    const seats = players.map((each, seat) =>
      h("span", names.get(each), points && [" ", amount(points[seat])]),
    );
    const [href, label] =
      finished || isOver
        ? [replayLink({ table: id }), t("replay.open")]
        : [playLink({ table: id }), t(isOwn ? "lobby.return" : "tournament.watch")];
    return h(
      "li",
      { key: id },
      h(
        "div",
        h("b", { id: `table-${id}` }, t("tournament.table_number", { n: index + 1 })),
        h("p.entrants", seats),
      ),
      h("a.button", { href, "aria-describedby": `table-${id}` }, label),
    );
  };
  return h("ul.rows", round.tables.map(row));
}
