// What an operator can do to the table in the viewer.

import { Problem, tablePath } from "../api/requests.js";
import { reversalOf } from "../felt/reversals.js";
import { chipsAPoint } from "../felt/terms.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { actButton } from "./intervention.js";

export function tableActs(replay) {
  const { view, deal: shown, isOperator } = replay;
  if (!isOperator) return null;
  const isReversed = (deal) => Boolean(reversalOf(replay.sheet, deal));
  // The service answers a repeat as it did the first, which a colleague may have made meanwhile.
  async function refuseRepeat(deal) {
    await replay.loadReversals();
    if (isReversed(deal)) throw new Problem(409, { code: "already_reversed" });
  }
  const act = (name, verb, deal) =>
    actButton(name, {
      path: `${tablePath(view.id)}/${verb}`,
      body: { deal },
      values: { n: deal },
      check: () => verb === "reversals" && refuseRepeat(deal),
      // A reversal adds nothing to the history, so the moment on show can stay.
      done: () => (verb === "reversals" ? replay.loadReversals() : replay.refresh()),
    });
  const [isClosed, hasChips] = [view.status === "closed", chipsAPoint(view) > 0];
  const buttons = [
    view.status === "playing" && act("pause", "pause"),
    view.status === "paused" && act("resume", "resume"),
    !isClosed && view.deal && act("void", "void", view.deal.number),
    hasChips &&
      shown?.result &&
      !isReversed(shown.number) &&
      act("reverse_deal", "reversals", shown.number),
    hasChips &&
      isClosed &&
      view.deals_played > 0 &&
      !isReversed() &&
      act("reverse_table", "reversals"),
    !isClosed && act("close", "close"),
  ].filter(Boolean);
  return (
    buttons.length > 0 &&
    h("section.panel", { key: "acts" }, h("h2", t("desk.acts")), h("div.buttons", buttons))
  );
}
