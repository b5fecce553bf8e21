// The leaderboard of all time, this month or this week: its top, and the reader's own place.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { choice } from "../page/fields.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { personLink, placeLinks, rounded } from "./parts.js";

const PERIODS = ["all", "month", "week"];
const [TOP, AROUND] = [50, 5];

export function leaderboardScreen(named) {
  const period = PERIODS.includes(named) ? named : "all";
  const page = async (query) =>
    (await call("GET", "leaderboard", { query: { period, ...query } })).players;
  const board = new Fetched(async () => {
    const top = await page({ limit: TOP });
    const near = player() && top.length === TOP ? await page({ around: "me", limit: AROUND }) : [];
    return [...top, ...near.filter(({ rank }) => rank > TOP)];
  });
  const onchange = ({ target }) => location.assign(playLink({ leaderboard: target.value }));
  const periods = () => PERIODS.map((each) => [each, t(`leaderboard.${each}`)]);
  return {
    draw: () =>
      frame(
        "home.place",
        null,
        placeLinks(),
        h(
          "section.panel",
          h("h1", t("place.leaderboard")),
          choice(t("leaderboard.period"), { value: period, onchange }, periods()),
          board.draw((players) =>
            players.length > 0 ? h("ol.rows", players.map(row)) : h("p", t("leaderboard.empty")),
          ),
          h("p.soft", t("leaderboard.about")),
        ),
      ),
  };
}

const row = (each) =>
  h(
    "li",
    { key: each.player },
    h("span.tag", { class: each.player === player()?.id ? "gold" : "light" }, each.rank),
    h("div", personLink(each), h("p.soft", t("count.games", { n: each.tables }))),
    h("span.amount", rounded(each.rating)),
  );
