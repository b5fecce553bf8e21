// A player's public profile. The reader's own also lists whom they have blocked.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { amount } from "../felt/explanation.js";
import { finishedRow } from "../home/lobby.js";
import { h } from "../page/dom.js";
import { frame } from "../page/frame.js";
import { dateAndTime, t } from "../page/language.js";
import { Blocks, reportButton } from "./blocks.js";
import { figures, personLink, placeLinks, rounded } from "./parts.js";

export function profileScreen(id) {
  const path = `players/${encodeURIComponent(id)}`;
  const profile = new Fetched(() => call("GET", path));
  const games = new Fetched(() => call("GET", `${path}/history`, { query: { limit: 10 } }));
  const blocks = new Blocks();
  const isOwn = id === player()?.id;
  return {
    draw: () =>
      frame(
        "home.place",
        null,
        placeLinks(),
        h(
          "section.panel",
          profile.draw((person) => [
            summary(person),
            player() &&
              !isOwn &&
              h("div.buttons", blocks.button(id), reportButton(id, person.name)),
          ]),
        ),
        profile.data &&
          h(
            "section.panel",
            h("h2", t("profile.games")),
            games.draw(({ tables }) => gameList(tables, id)),
          ),
        isOwn && blocks.data?.length > 0 && blockList(blocks),
      ),
  };
}

function summary({ name, created_at, rating, statistics }) {
  const played = statistics?.contracts.filter((each) => each.played > 0) ?? [];
  return [
    h("h1", h("bdi", name ?? t("seat.former"))),
    h("p.soft", t("profile.since", { time: dateAndTime(created_at) })),
    figures({
      "leaderboard.rating": rating.tables > 0 ? rounded(rating.rating) : "–",
      "leaderboard.rank": rating.rank ?? "–",
      "profile.deals": statistics?.deals,
      "profile.points": statistics && amount(statistics.points),
    }),
    played.length > 0 && contractTable(played),
    h("p.soft", t("profile.public")),
  ];
}

const contractTable = (contracts) =>
  h(
    "table.sheet",
    h(
      "thead",
      h(
        "tr",
        h("td"),
        ["played", "won", "points"].map((name) => h("th", { scope: "col" }, t(`profile.${name}`))),
      ),
    ),
    h(
      "tbody",
      contracts.map(({ contract, played, won, points }) =>
        h(
          "tr",
          h("th", { scope: "row" }, t(`contract.${contract}`)),
          [played, won, amount(points)].map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

/** Each row has this player's score, and not the reader's. */
function gameList(tables, id) {
  const seatAt = ({ seats }) => seats.find((each) => each.player === id)?.seat ?? null;
  const rows = tables
    .filter((table) => table.deals_played)
    .map((table) => finishedRow({ ...table, you: seatAt(table) }));
  return rows.length > 0 ? h("ul.rows", rows) : h("p.soft", t("profile.no_games"));
}

const blockList = (blocks) =>
  h(
    "section.panel",
    h("h2", t("profile.blocked")),
    h(
      "ul.rows",
      blocks.data.map((each) =>
        h("li", { key: each.player }, h("div", personLink(each)), blocks.button(each.player)),
      ),
    ),
  );
