// Payments that an operator has given back. They are in no history: the score sheet lists them.

import { h } from "../page/dom.js";
import { t } from "../page/language.js";

/** The reversal that covers this deal, or with no `deal` the pules at the close. */
export const reversalOf = (sheet, deal) =>
  sheet?.reversals.find((each) => each.deal === null || each.deal === deal);

export const reversalNote = ({ deal, reason }) =>
  h(
    "p.reversal",
    t(deal === null ? "reversal.table" : "reversal.deal", {
      n: deal,
      reason: t(`reason.${reason ?? "other"}`),
    }),
  );
