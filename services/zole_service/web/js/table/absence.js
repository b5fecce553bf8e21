// What the reader's absence or leaving will do to the table, said before it happens.

import { t } from "../page/language.js";

const isLastPresent = ({ seats, you }) =>
  seats.every(({ seat, player, away, left }) => seat === you || !player || away || left);

const stakeWarning = ({ rules, seats }) =>
  rules.stake > 0 && t("away.closes_later", { n: seats.length });

const sentences = (...all) => all.filter(Boolean).join(" ");

export const awayWarning = (scene) =>
  sentences(t("prompt.away"), isLastPresent(scene) ? t("away.closes") : stakeWarning(scene));

/** For a timeout that has not made the reader away yet. */
export const timeoutWarning = (scene) =>
  sentences(t("away.next_timeout"), isLastPresent(scene) && t("away.would_close"));

export function leaveWarning(scene) {
  if (scene.rules.deals === null || isLastPresent(scene)) return t("leave.ends_table");
  return sentences(t("leave.text"), stakeWarning(scene));
}
