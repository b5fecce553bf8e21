// The viewer's screen for one table.

import { felt } from "../felt/felt.js";
import { describeRules } from "../felt/names.js";
import { narrate } from "../felt/narration.js";
import { asideCards, resultPanel } from "../felt/result.js";
import { replayLink, tableLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { frame, homeButton, message } from "../page/frame.js";
import { dateAndTime, t } from "../page/language.js";
import { explain } from "../page/notices.js";
import { controls, stepByKey, viewpoint } from "./controls.js";
import { markList, verdict } from "./findings.js";
import { lastUpTo } from "./history.js";
import { moveList, remarks } from "./moves.js";
import { scorePlot } from "./plot.js";
import { Replay } from "./replay.js";
import { signInForm } from "./search.js";

export function replayScreen(place) {
  const replay = new Replay(place);
  const onKey = (event) => stepByKey(replay, event);
  addEventListener("keydown", onKey);
  return {
    draw: () => draw(replay),
    close() {
      removeEventListener("keydown", onKey);
      replay.close();
    },
  };
}

function draw(replay) {
  const { refusal, history, at } = replay;
  document.title = `${t("replay.title")} · Zole`;
  if (refusal) return message(explain(refusal), homeButton(), signInForm());
  if (!history) return message(t("loading"));
  if (history.events.length === 0)
    return message(t("replay.nothing_yet"), homeButton(), signInForm());
  const { scene } = replay;
  const event = history.event(history.moments[lastUpTo(history.moments, at)]);
  const caption = narrate(event, replay.view);
  const time = dateAndTime(history.event(at).at, "long");
  return frame(
    "replay",
    tools(replay),
    h(
      "div.stage",
      heading(scene),
      felt(scene, { middle: scene.result && resultPanel(scene, scene.result) }),
      h("div.caption", { role: "status" }, h("b", caption), remarks(event, replay)),
      controls(replay, caption),
      h("p.soft.when", `${t("replay.event", { n: at })} · ${time}`),
    ),
    h("section.panel.side", verdict(replay), viewpoint(replay), moveList(replay, event)),
    scorePlot(replay, scene),
    markList(replay),
  );
}

function tools(replay) {
  const link = (href, label) => h("a.button.quiet", { href }, t(label));
  if (!replay.isOperator) return link(tableLink({ table: replay.id }), "replay.to_table");
  const refresh = () => replay.load({ seat: replay.eyes });
  return [
    replay.view.status !== "closed" && h("button.quiet", { onclick: refresh }, t("replay.refresh")),
    link(replayLink(), "operator.search"),
  ];
}

function heading({ deal, rules, pules }) {
  const common = pules.common > 0 && ` · ${t("count.common_pules", { n: pules.common })}`;
  return h(
    "div.heading",
    h(
      "div",
      h("h1", deal ? t("deal.number", { n: deal.number }) : t("replay.title")),
      h("p.soft", describeRules(rules), common),
    ),
    h("div.aside-cards", asideCards("talon", deal?.talon), asideCards("buried", deal?.buried)),
  );
}
