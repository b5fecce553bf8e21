// A season's table: each person's total, and their result at each stage.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { amount } from "../felt/explanation.js";
import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { saveResults } from "../page/files.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { complain } from "../page/notices.js";
import { entrantNames } from "../tournament/standings.js";
import { titleOf } from "../tournament/words.js";

export function seasonScreen(id) {
  const path = `seasons/${encodeURIComponent(id)}`;
  const season = new Fetched(() => call("GET", path));
  return {
    draw: () =>
      frame(
        "tournament.hall.season",
        h("a.button.quiet", { href: playLink({ tournaments: "all" }) }, t("tournament.all")),
        season.draw((data) => panels(data, path)),
      ),
  };
}

function panels(season, path) {
  const { id, name, counted, by, stages, standings, organiser } = season;
  const title = name ?? t("season.unnamed");
  document.title = `${title} · Zole`;
  const save = () => saveResults({ id, path }, "season").catch(complain);
  const stage = (each, index) =>
    h(
      "li",
      `${index + 1}. `,
      h("a", { href: playLink({ tournament: each.id }) }, h("bdi", titleOf(each))),
      !each.counts && ` (${t("season.not_counted")})`,
    );
  return [
    h(
      "section.panel",
      h("h1", h("bdi", title)),
      h("p.soft", t(`season.by.${by}`), counted && ` · ${t("season.best", { n: counted })}`),
      h("ol.stages", stages.map(stage)),
      h(
        "div.buttons",
        organiser.id === player()?.id &&
          h("a.button", { href: playLink({ halls: "new" }) }, t("season.add_stage")),
        h("button", { onclick: save }, t("tournament.csv")),
        h("button", { onclick: () => print() }, t("print.now")),
      ),
    ),
    h(
      "section.panel",
      h("h2", t("season.table")),
      standings.length > 0 ? [table(season), h("p.soft", t("season.key"))] : t("season.empty"),
    ),
  ];
}

function table({ standings, by }) {
  const names = entrantNames({ standings: standings.map((x) => ({ ...x, player: x.entrant })) });
  const result = (each, index) =>
    each &&
    h(each.counted ? "span" : "s", t("season.result", { stage: index + 1, ...each }));
  const line = (row) =>
    h(
      "tr",
      { key: row.entrant },
      h("td", row.rank),
      h("th", { scope: "row" }, names.get(row.entrant), h("small", row.results.map(result))),
      by === "places" && h("td", h("b", row.places)),
      h("td", h("b", row.match_points)),
      h("td", amount(row.points)),
    );
  const heads = [
    "#",
    t("tournament.player"),
    by === "places" && t("season.places"),
    t("tournament.match_points"),
    t("tournament.points"),
  ];
  const head = (text) => text && h("th", { scope: "col" }, text);
  return h("table.ranking", h("thead", h("tr", heads.map(head))), h("tbody", standings.map(line)));
}
