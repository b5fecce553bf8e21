// What to call a seat, and a table's options.

import { t } from "../page/language.js";

// Bots have no names in the API. One for each seat tells them apart better than a number does.
const BOTS = ["Laima", "Pērkons", "Māra", "Ūsiņš", "Jumis"];

/** `seat` null is the talon, which plays in galds. */
export function nameOf({ seats }, seat) {
  if (seat === null) return t("talon");
  const { name, bot, player } = seats[seat];
  if (bot) return BOTS[seat];
  return name ?? (player ? t("seat.number", { n: seat + 1 }) : t("seat.empty"));
}

export function describeRules(rules) {
  return [
    rules.deals ? t("count.deals", { n: rules.deals }) : t("options.open_ended"),
    t(`contract.${rules.all_pass}`),
    rules.turn_seconds ? t("options.seconds", { n: rules.turn_seconds }) : t("options.untimed"),
    rules.stake > 0 && t("options.stake_of", { n: rules.stake }),
  ]
    .filter(Boolean)
    .join(" · ");
}
