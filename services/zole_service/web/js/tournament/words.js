// A tournament in words: its name, its terms, and how far it has come.

import { describePlay } from "../felt/terms.js";
import { dateAndTime, t } from "../page/language.js";

export const titleOf = ({ name }) => name ?? t("tournament.unnamed");

export const describeTerms = (view) =>
  [
    view.venue === "hall"
      ? `${t("hall.venue")} · ${t("tournament.rounds_of", { n: view.rounds })}`
      : `${t("tournament.rounds_of", { n: view.rounds })} × ${describePlay(view.rules)}`,
    view.round_minutes && t("tournament.limit_of", { n: view.round_minutes }),
    view.entry_fee > 0 &&
      t("tournament.fee_of", { chips: t("count.chips", { n: view.entry_fee }) }),
    view.entry_fee > 0 && view.prizes.length === 0 && t("tournament.no_prizes"),
    view.prizes.length > 0 &&
      t("tournament.prizes_of", {
        shares: view.prizes.map((share) => `${share}%`).join(", "),
        n: view.pool,
      }),
  ]
    .filter(Boolean)
    .join(" · ");

export function describeStage(view) {
  if (view.status === "playing" && view.round > 0) {
    return t("tournament.round_of", { n: view.round, of: view.rounds });
  }
  return t(`tournament.status.${view.status}`);
}

/** What everyone is waiting for. */
export function describeWait({ view, round, clock }) {
  const left = (time) => ({ time: minutesAndSeconds(clock.msUntil(time)) });
  if (view.end_reason) return t(`tournament.ended.${view.end_reason}`);
  if (view.status === "open") {
    return view.starts_at
      ? t("tournament.starts_at", { time: dateAndTime(view.starts_at) })
      : t("tournament.starts_by_hand");
  }
  if (view.venue === "hall") {
    const [missing, ends] = [view.missing_tables.length, view.round_ends_at];
    if (missing === 0) return t("sheet.all_in");
    const sheets = t("hall.waiting", { n: missing });
    if (!ends) return sheets;
    const time = clock.msUntil(ends) ? t("tournament.time_left", left(ends)) : t("hall.time_up");
    return `${time} ${sheets}`;
  }
  if (view.next_round_at) return t("tournament.next_round", left(view.next_round_at));
  const isRunning = view.standings.some(({ table }) => table);
  if (!isRunning) return t(view.paused ? "tournament.paused" : "tournament.seating");
  return [
    round?.status === "last_deal"
      ? t("tournament.time_called")
      : view.round_ends_at
        ? t("tournament.time_left", left(view.round_ends_at))
        : t("tournament.in_play"),
    view.paused && t("tournament.paused"),
  ]
    .filter(Boolean)
    .join(" ");
}

export function minutesAndSeconds(ms) {
  const seconds = Math.ceil(ms / 1000);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const [first, ...rest] = parts[0] ? parts : parts.slice(1);
  return [first, ...rest.map((n) => String(n).padStart(2, "0"))].join(":");
}
