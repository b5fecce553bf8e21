// The time left in a turn, by the service's clock.

import { h } from "../page/dom.js";
import { t } from "../page/language.js";

export const URGENT_SECONDS = 10;

/** Whole seconds, or null when no clock is running. The wait for a reveal is nobody's to hurry. */
export function secondsLeft({ turn, deal, top_up: topUp }, clock) {
  if (!turn?.deadline || !(deal || topUp)) return null;
  return Math.ceil(clock.msUntil(turn.deadline) / 1000);
}

export function countdown(scene, clock) {
  const seconds = secondsLeft(scene, clock);
  if (seconds === null || scene.seats[scene.turn.seat].bot) return null;
  return h(
    "span.clock",
    {
      role: "timer",
      "aria-label": t("clock.left", { n: seconds }),
      class: seconds <= URGENT_SECONDS && "urgent",
      vars: { left: Math.min(1, seconds / scene.rules.turn_seconds) },
    },
    brief(seconds),
  );
}

function brief(seconds) {
  if (seconds < 100) return seconds;
  const [unit, size] = seconds < 6000 ? ["minutes", 60] : ["hours", 3600];
  return t(`clock.${unit}`, { n: Math.round(seconds / size) });
}
