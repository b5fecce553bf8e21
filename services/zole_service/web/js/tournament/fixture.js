// A tournament's part in one of its tables: the way to the standings, and on to the next round.

import { Fetched } from "../api/fetched.js";
import { call } from "../api/player.js";
import { ServerClock } from "../api/server-clock.js";
import { entrantsAt } from "../felt/names.js";
import { playLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { Tournament, noteVisit } from "./tournament.js";
import { describeWait, minutesAndSeconds } from "./words.js";

export const standingsLink = ({ fixture }, kind) =>
  h(
    `a.button.${kind}`,
    { href: playLink({ tournament: fixture.tournament }) },
    t("tournament.standings"),
  );

/** The round, the table's number, and the round's clock until time is called. */
export const fixtureTags = ({ fixture, last_deal: isLast, status }, { timeLeft }) =>
  fixture && [
    h("span.tag.light", t("tournament.fixture", fixture)),
    status !== "closed" &&
      (isLast
        ? h("span.tag.red", t("tournament.last_deal"))
        : timeLeft &&
          h("span.tag.light.round-clock", { role: "timer" }, t("tournament.clock", { time: timeLeft }))),
  ];

/** Finds out which entrants a table's bots are. If that fails, they keep the names of their seats. */
export async function nameBots({ id, fixture, seats }) {
  if (!fixture || entrantsAt.has(id) || !seats.some(({ bot }) => bot)) return;
  entrantsAt.set(id, null);
  const path = `tournaments/${fixture.tournament}/rounds/${fixture.round}`;
  const round = await call("GET", path).catch(() => null);
  for (const table of round?.tables ?? []) entrantsAt.set(table.id, table.players);
  redraw();
}

/** Keeps the round's clock. Once the reader's table has closed, it takes them to their next one. */
export class NextRound {
  #tournament = null;
  #round = null;
  #clock = new ServerClock();
  #ticker = setInterval(() => this.#tick(), 1000);

  get timeLeft() {
    const endsAt = this.#round?.data?.ends_at;
    return endsAt && minutesAndSeconds(this.#clock.msUntil(endsAt));
  }

  #tick() {
    // A table is dealt a moment before its round starts, so the first try may be too early.
    const { problem, data } = this.#round ?? {};
    if (problem?.code === "round_not_found" || problem?.isTransient) {
      this.#round.problem = null;
      this.#round.load();
    }
    if (data?.ends_at) redraw();
  }

  follow({ id, fixture, status, you, now }) {
    if (!fixture) return;
    this.#clock.observe(now);
    const path = `tournaments/${fixture.tournament}/rounds/${fixture.round}`;
    this.#round ??= new Fetched(() => call("GET", path));
    if (you === null) return;
    noteVisit(id);
    if (status !== "closed") return;
    this.#tournament ??= new Tournament(fixture.tournament, { takesToTable: true });
  }

  close() {
    clearInterval(this.#ticker);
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
