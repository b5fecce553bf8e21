// A tournament's part in one of its tables: the way to the standings, and on to the next round.

import { call } from "../api/player.js";
import { entrantsAt } from "../felt/names.js";
import { tableLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { Tournament, noteVisit } from "./tournament.js";
import { describeWait } from "./words.js";

export const standingsLink = ({ fixture }, kind) =>
  h(
    `a.button.${kind}`,
    { href: tableLink({ tournament: fixture.tournament }) },
    t("tournament.standings"),
  );

export const fixtureTag = ({ fixture, last_deal: isLast, status }) =>
  fixture &&
  (isLast && status !== "closed"
    ? h("span.tag.red", t("tournament.last_deal"))
    : h("span.tag.light", t("tournament.fixture", fixture)));

/** Finds out which entrants a table's bots are. If that fails, they keep the names of their seats. */
export async function nameBots({ id, fixture, seats }) {
  if (!fixture || entrantsAt.has(id) || !seats.some(({ bot }) => bot)) return;
  entrantsAt.set(id, null);
  const path = `tournaments/${fixture.tournament}/rounds/${fixture.round}`;
  const round = await call("GET", path).catch(() => null);
  for (const table of round?.tables ?? []) entrantsAt.set(table.id, table.players);
  redraw();
}

/** Follows the tournament once the reader's table has closed, and takes them to their next one. */
export class NextRound {
  #tournament = null;

  follow({ id, fixture, status, you }) {
    if (!fixture || you === null) return;
    noteVisit(id);
    if (status !== "closed") return;
    this.#tournament ??= new Tournament(fixture.tournament, { takesToTable: true });
  }

  close() {
    this.#tournament?.close();
  }

  draw() {
    const tournament = this.#tournament;
    if (!tournament?.view) return null;
    const { view, own, isOver } = tournament;
    const goesOn = !isOver && view.round < view.rounds;
    return h(
      "p",
      describeWait(tournament),
      " ",
      own && goesOn && t(`tournament.you.${own.status}`),
      own &&
        view.status === "finished" &&
        t("tournament.placed", { n: own.rank, of: view.standings.length }),
    );
  }
}
