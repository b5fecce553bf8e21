// A hall's papers, on A4: the seating by table and by name, blank score sheets, and the protocol.

import { Fetched } from "../api/fetched.js";
import { h } from "../page/dom.js";
import { frame } from "../page/frame.js";
import { dateAndTime, signed, t } from "../page/language.js";
import { describeRuling } from "../tournament/referee.js";
import { titleOf } from "../tournament/words.js";
import { byName } from "./hall.js";
import { phoneCorner } from "./parts.js";

const DRAW = { tables: byTable, names: nameList, sheets: scoreSheets, protocol };
export const PRINTS = Object.keys(DRAW);
const USUAL_DEALS = 28;
// As many as fit across a page that lies on its side.
const ROUNDS_ACROSS = 8;

const STATUSES = { withdrawn: "tournament.entrant.withdrawn", removed: "ruling.disqualification" };

const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const head = (text, props) => h("th", { scope: "col", ...props }, text);

export class Print {
  #hall;
  #kind;
  #rounds;
  #version;

  constructor(hall, place) {
    this.#hall = hall;
    this.#kind = PRINTS.includes(place.print) ? place.print : "protocol";
    this.#version = hall.view.version;
    this.#rounds = new Fetched(() => {
      const { round: latest } = hall.view;
      const asked = Number(place.round) || latest;
      const numbers = upTo(latest).filter((n) => this.#kind === "protocol" || n === asked);
      return Promise.all(numbers.map((n) => hall.get(`rounds/${n}`)));
    });
  }

  draw() {
    const hall = this.#hall;
    if (this.#version !== hall.view.version) {
      this.#version = hall.view.version;
      this.#rounds.load();
    }
    document.title = `${t(`print.${this.#kind}`)} · ${titleOf(hall.view)}`;
    return frame(
      `prints.${this.#kind}`,
      [
        h("a.button.quiet", { href: hall.link() }, t("tournament.back")),
        h("button.primary", { onclick: () => print() }, t("print.now")),
      ],
      this.#rounds.draw((rounds) => DRAW[this.#kind](hall, rounds)),
    );
  }
}

const page = (view, subtitle, corner, ...content) =>
  h(
    "article.page",
    h("header", h("div", h("h1", h("bdi", titleOf(view))), h("p", subtitle)), corner),
    content,
  );

function byTable(hall, [round]) {
  if (!round) return nameList(hall, []);
  const { view, names } = hall;
  const table = ({ number, players }) =>
    h(
      "section",
      h("h2", t("tournament.table_number", { n: number })),
      players.map((entrant, seat) => h("p", `${seat + 1}. ${names.get(entrant)}`)),
    );
  const subtitle = `${t("hall.round_number", round)} · ${t("print.tables")}`;
  return page(view, subtitle, phoneCorner(hall.tournament), h("div.seating", round.tables.map(table)));
}

/** Before the first round it is the list of entrants, with their start numbers. */
function nameList(hall, [round]) {
  const { view, names } = hall;
  const seats = new Map(
    round?.tables.flatMap(({ number, players }) =>
      players.map((entrant, seat) => [entrant, { table: number, seat: seat + 1 }]),
    ),
  );
  const line = ({ player, number }) =>
    h(
      "li",
      h("span", names.get(player)),
      h("b", round ? t("print.place", seats.get(player)) : `#${number}`),
    );
  const rows = byName(view.standings.filter(({ player }) => !round || seats.has(player)));
  const subtitle = round
    ? `${t("hall.round_number", round)} · ${t("print.names")}`
    : t("tournament.entrants");
  return page(view, subtitle, phoneCorner(hall.tournament), h("ol.name-list", rows.map(line)));
}

/** A page a table. Before the first round there is one, with no names, to copy. */
function scoreSheets({ view, names }, [round]) {
  const deals = view.rules?.deals ?? USUAL_DEALS;
  const sheet = ({ number, players }) => {
    const cells = upTo(players.length + 1).map(() => h("td"));
    const row = (label, kind) =>
      h("tr", { class: kind }, h("th", { scope: "row" }, label), cells);
    return page(
      view,
      t("sheet.of", { round: round?.round ?? "____", table: number }),
      round && h("b.table-number", number),
      h(
        "table.ruled.blank",
        { vars: { lines: deals } },
        h(
          "thead",
          h(
            "tr",
            head(t("print.deal")),
            players.map((entrant, seat) => head(`${seat + 1}. ${names.get(entrant) ?? ""}`)),
            head(t("print.game")),
          ),
        ),
        h(
          "tbody",
          upTo(deals).map((n) => row(n, ["deal", n % players.length === 0 && "lap"])),
          row(t("print.pules"), "foot"),
          row(t("print.total"), "foot"),
          row(t("print.signature"), "foot"),
        ),
      ),
      h("p", h("small", t("print.zero"))),
    );
  };
  return (round?.tables ?? [{ number: "____", players: Array(view.seats).fill("") }]).map(sheet);
}

function protocol({ view, names }, rounds) {
  const parts = upTo(Math.max(1, Math.ceil(rounds.length / ROUNDS_ACROSS))).map((n) =>
    rounds.slice((n - 1) * ROUNDS_ACROSS, n * ROUNDS_ACROSS),
  );
  const list = (title, lines) =>
    lines.length > 0 && h("section.notes", h("h2", title), h("ul", lines.map((x) => h("li", x))));
  const stage = view.status === "finished" ? "print.final" : "print.provisional";
  const rulings = view.rulings.map((ruling) => describeRuling(ruling, names));
  const reopenings = view.reopenings.map(({ at, note }) =>
    [dateAndTime(at), note].filter(Boolean).join(" · "),
  );
  return page(
    view,
    `${t("print.protocol")} · ${t(stage)} · ${t("print.printed", { time: dateAndTime(view.now) })}`,
    null,
    parts.map((part) => results(view, names, part)),
    h("p", h("small", t("print.key"))),
    list(t("ruling.title"), rulings),
    list(t("print.corrections"), rounds.flatMap(corrections)),
    list(t("print.reopenings"), reopenings),
    h(
      "footer",
      h("p", `${t("print.secretary")} ________________`),
      h("p", `${t("print.referee")} ________________`),
      h("small", t("print.proof", view)),
    ),
  );
}

const corrections = ({ round, tables }) =>
  tables.flatMap(({ number, versions }) =>
    versions.slice(1).map(({ points, note }, index) => {
      const change = [versions[index].points, points].map((each) => each.map(signed).join(" "));
      const parts = [t("sheet.of", { round, table: number }), change.join(" → "), note];
      return parts.filter(Boolean).join(" · ");
    }),
  );

function results({ standings }, names, rounds) {
  const hasPenalties = standings.some((row) => row.penalty_points || row.penalty_match_points);
  const played = (entrant, { tables }) => {
    const table = tables.find(({ players }) => players.includes(entrant));
    const seat = table?.players.indexOf(entrant);
    return [
      h("td.first", table?.number ?? "–"),
      h("td", table?.points && signed(table.points[seat])),
      h("td", h("b", table?.match_points?.[seat])),
    ];
  };
  const line = (row) =>
    h(
      "tr",
      h("td", row.rank),
      h(
        "th",
        { scope: "row" },
        names.get(row.player),
        row.club && !names.get(row.player).includes(row.club) && h("small", ` ${row.club}`),
        row.status !== "active" && h("i", ` ${t(STATUSES[row.status])}`),
      ),
      rounds.map((round) => played(row.player, round)),
      hasPenalties && [
        h("td.first", row.penalty_points > 0 && signed(-row.penalty_points)),
        h("td", row.penalty_match_points > 0 && signed(-row.penalty_match_points)),
      ],
      h("td.first", signed(row.points)),
      h("td", h("b", row.match_points)),
    );
  const group = (text, colspan) => head(text, { colspan, scope: "colgroup", class: "first" });
  const scores = () => [head(t("print.p")), head(t("print.mp"))];
  return h(
    "table.ruled.results",
    h(
      "thead",
      h(
        "tr",
        head("#", { rowspan: 2 }),
        head(t("tournament.player"), { rowspan: 2 }),
        rounds.map((round) => group(t("hall.round_number", round), 3)),
        hasPenalties && group(t("ruling.penalty"), 2),
        group(t("print.total"), 2),
      ),
      h(
        "tr",
        rounds.map(() => [head(t("print.t"), { class: "first" }), scores()]),
        hasPenalties && scores(),
        scores(),
      ),
    ),
    h("tbody", standings.map(line)),
  );
}
