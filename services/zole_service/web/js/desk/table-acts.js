// What an operator can do to the table in the viewer.

import { tablePath } from "../api/requests.js";
import { chipsAPoint } from "../felt/terms.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { actButton } from "./intervention.js";

export function tableActs(replay) {
  const { view, deal: shown, isOperator } = replay;
  if (!isOperator) return null;
  const act = (name, verb, deal) =>
    actButton(name, {
      path: `${tablePath(view.id)}/${verb}`,
      body: { deal },
      values: { n: deal },
      // A reversal adds nothing to the history, so the moment on show can stay.
      done: () => (verb === "reversals" ? replay.loadReversals() : replay.refresh()),
    });
  const [isClosed, hasChips] = [view.status === "closed", chipsAPoint(view) > 0];
  const buttons = [
    view.status === "playing" && act("pause", "pause"),
    view.status === "paused" && act("resume", "resume"),
    !isClosed && view.deal && act("void", "void", view.deal.number),
    hasChips && shown?.result && act("reverse_deal", "reversals", shown.number),
    hasChips && isClosed && view.deals_played > 0 && act("reverse_table", "reversals"),
    !isClosed && act("close", "close"),
  ].filter(Boolean);
  return (
    buttons.length > 0 &&
    h("section.panel", { key: "acts" }, h("h2", t("desk.acts")), h("div.buttons", buttons))
  );
}
