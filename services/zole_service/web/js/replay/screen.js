// The viewer's screen for one table.

import { signInForm } from "../desk/screen.js";
import { tableActs } from "../desk/table-acts.js";
import { timeoutEvidence } from "../desk/timeouts.js";
import { felt } from "../felt/felt.js";
import { narrate } from "../felt/narration.js";
import { asideCards, resultPanel, settlementPanel } from "../felt/result.js";
import { reversalOf } from "../felt/reversals.js";
import { describeRules } from "../felt/terms.js";
import { playLink, replayLink } from "../page/address.js";
import { reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { frame, homeButton, message } from "../page/frame.js";
import { dateAndTime, t } from "../page/language.js";
import { explain, failure } from "../page/notices.js";
import { controls, stepByKey, viewpoint } from "./controls.js";
import { costlyPanel, nextCostlyButton } from "./costly.js";
import { markList, verdict } from "./findings.js";
import { lastUpTo } from "./history.js";
import { moveList, remarks } from "./moves.js";
import { scorePlot } from "./plot.js";
import { verifyButton } from "./proof.js";
import { Replay } from "./replay.js";

export function replayScreen(place) {
  const replay = new Replay(place);
  const onKey = (event) => stepByKey(replay, event);
  addEventListener("keydown", onKey);
  return {
    draw: () => draw(replay),
    table: () => replay.view,
    close() {
      removeEventListener("keydown", onKey);
      replay.close();
    },
  };
}

function draw(replay) {
  const { refusal, history, at } = replay;
  document.title = `${t("replay.title")} · Zole`;
  if (refusal) return obstacle(explain(refusal), replay.verification && verdict(replay));
  if (!history) return message(t("loading"));
  if (replay.missing) {
    const link = replayLink({ table: replay.id, share: replay.share });
    const start = h("a.button", { href: link }, t("replay.from_start"));
    return obstacle(t(`replay.${replay.missing}`), history.events.length > 0 && start);
  }
  if (history.events.length === 0) return obstacle(t("replay.nothing_yet"), tableActs(replay));
  const { scene } = replay;
  const event = history.event(history.moments[lastUpTo(history.moments, at)]);
  const caption = narrate(event, replay.view);
  const time = dateAndTime(history.event(at).at, "long");
  return frame(
    "replay",
    tools(replay),
    h(
      "div.stage",
      heading(scene, replay),
      felt(scene, { cover: cover(scene, replay) }),
      h("div.caption", { role: "status" }, h("b", caption), remarks(event, replay)),
      controls(replay, caption),
      h(
        "div.when",
        h("p.soft", `${t("replay.event", { n: at })} · ${time}`),
        nextCostlyButton(replay),
      ),
    ),
    h(
      "section.panel.side",
      h("div.findings", timeoutEvidence(event, replay), verdict(replay), verifyButton(replay)),
      viewpoint(replay),
      moveList(replay, event),
    ),
    tableActs(replay),
    scorePlot(replay, scene),
    markList(replay),
    costlyPanel(replay),
  );
}

/** Why there is nothing to show, and every way on. The address stays, for after a sign-in. */
const obstacle = (text, ...more) =>
  message(
    text,
    more,
    h("div.buttons", h("button", { onclick: reopen }, t("retry")), homeButton()),
    signInForm(),
  );

function cover(scene, { results, view, sheet }) {
  const reversal = reversalOf(sheet, scene.result?.deal);
  if (scene.settled) {
    const settled = { payments: scene.settled, parts: view.closing_parts };
    return settlementPanel(scene, settled, { reversal });
  }
  if (!scene.result) return null;
  const { result, problem } = results.of(scene.result.deal);
  const missing = problem ? failure(problem, () => results.fetch(scene.result.deal)) : t("loading");
  return resultPanel(scene, result ?? scene.result, { missing, reversal });
}

function tools(replay) {
  const link = (href, label) => h("a.button.quiet", { href }, t(label));
  // A share link opens the replay alone.
  if (replay.share && replay.view.you === null) return null;
  if (!replay.isOperator) return link(playLink({ table: replay.id }), "replay.to_table");
  const refresh = () => replay.refresh();
  return [
    replay.view.status !== "closed" && h("button.quiet", { onclick: refresh }, t("replay.refresh")),
    link(replayLink(), "operator.search"),
  ];
}

function heading({ deal, pules }, { view, sheet }) {
  return h(
    "div.heading",
    h(
      "div.title",
      h("h1", deal ? t("deal.number", { n: deal.number }) : t("replay.title")),
      deal?.contract && h("span.tag.gold", t(`contract.${deal.contract}`)),
      reversalOf(sheet, deal?.number) && h("span.tag.red", t("reversal.tag")),
      pules.common > 0 && h("span.tag.red", t("count.common_pules", { n: pules.common })),
    ),
    h("p.soft", t("replay.table", { rules: describeRules(view) })),
    h("div.aside-cards", asideCards("talon", deal?.talon), asideCards("buried", deal?.buried)),
  );
}
