// The tournaments' front page: the reader's own, the public ones, and the form for a new one.

import { call, player } from "../api/player.js";
import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { PagedList } from "../page/paged-list.js";
import { creationPanel } from "./creation.js";
import { describeStage, describeTerms, titleOf } from "./words.js";

const listOf = (path, query) =>
  new PagedList("tournaments", (after) =>
    call("GET", path, { query: { ...query, after, limit: 5 } }),
  );

export function tournamentsScreen() {
  const lists = {
    own: player() && listOf("players/me/tournaments"),
    open: listOf("tournaments", { status: "open" }),
    playing: listOf("tournaments", { status: "playing" }),
    finished: listOf("tournaments", { status: "finished" }),
  };
  const panel = ([name, list]) =>
    list &&
    (name === "open" || !list.isEmpty) &&
    h(
      "section.panel",
      { key: name },
      h("h2", t(`tournament.list.${name}`)),
      list.draw((view) => row(view, name), t("tournament.none")),
    );
  return {
    draw() {
      document.title = `${t("tournament.all")} · Zole`;
      return frame(
        "tournament",
        null,
        h("h1", t("tournament.all")),
        h("div.column", Object.entries(lists).map(panel)),
        h(
          "div.column",
          h("a.button", { href: playLink({ halls: "new" }) }, t("hall.link")),
          creationPanel(),
        ),
      );
    },
  };
}

const row = (view, list) =>
  h(
    "li",
    { key: view.id },
    h(
      "div",
      h("b", { id: `${list}-${view.id}` }, h("bdi", titleOf(view))),
      h("p", `${describeStage(view)} · ${t("tournament.entrants_of", { n: view.entrants })}`),
      h("p.soft", describeTerms(view)),
    ),
    h(
      "a.button",
      { href: playLink({ tournament: view.id }), "aria-describedby": `${list}-${view.id}` },
      t("tournament.open"),
    ),
  );
