// A table's terms in words: its rules, and whether its stake is real.

import { language, t } from "../page/language.js";

/** What a point is worth in booked chips: nothing with a bot, with preset cards, or in a sample. */
export const chipsAPoint = ({ rules, seats, preset, origin }) =>
  preset || origin === "sample" || seats.some(({ bot }) => bot) ? 0 : rules.stake;

export const describeStake = (table) =>
  table.rules.stake > 0 &&
  t(chipsAPoint(table) ? "options.stake_of" : "options.stake_off", { n: table.rules.stake });

export const describeRake = ({ percent, cap }) =>
  t(cap === null ? "rake.of" : "rake.capped", { percent: percent.toLocaleString(language), cap });

export const describePlay = (rules) =>
  [
    rules.deals ? t("count.deals", { n: rules.deals }) : t("options.open_ended"),
    t("options.all_pass_is", { game: t(`contract.${rules.all_pass}`).toLowerCase() }),
    rules.turn_seconds ? t("options.seconds", { n: rules.turn_seconds }) : t("options.untimed"),
  ].join(" · ");

export function describeRules(table) {
  const buyIn = chipsAPoint(table) && table.rules.buy_in;
  const rake = chipsAPoint(table) && table.rake && describeRake(table.rake);
  const chips = [describeStake(table), buyIn && t("buy_in.of", { n: buyIn }), rake];
  return [describePlay(table.rules), ...chips]
    .filter(Boolean)
    .join(" · ");
}

export const describeVariants = (rules) =>
  Object.entries({
    no_mazais: !rules.mazais,
    mazais_overcall: rules.mazais && rules.mazais_overcall,
    mazais_loss: rules.mazais && rules.mazais_loss !== 7,
    melnais: rules.melnais,
    manual_cut: rules.cut === "manual",
  }).flatMap(([name, applies]) => (applies ? t(`variant.${name}`, { n: rules.mazais_loss }) : []));
