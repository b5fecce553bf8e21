// The running scores, a line for each seat. A click goes to that deal's result.

import { nameTag } from "../felt/names.js";
import { h } from "../page/dom.js";
import { signed, t } from "../page/language.js";
import { lastUpTo, markOf } from "./history.js";

// Colour alone would not tell the lines apart for everyone.
const DASHES = ["none", "9 4", "2 4", "12 4 2 4", "5 5"];
const shapes = new WeakMap();

export function scorePlot(replay, scene) {
  const { history, view } = replay;
  if (!shapes.has(history)) shapes.set(history, shapeOf(history));
  const { seqs, high, low, lines, played } = shapes.get(history);
  const last = seqs.length - 1;
  if (last < 1) return null;
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    replay.goTo(seqs[Math.round(((clientX - left) / width) * last)]);
  };
  const box = { viewBox: `0 ${-high} ${last} ${high - low}`, preserveAspectRatio: "none" };
  const now = h("path.now", { d: `M${placeOf(seqs, replay.at)} ${-high}V${-low}` });
  const legend = scene.seats.map(({ seat, score }) =>
    h(
      "li",
      h("svg.key", { viewBox: "0 0 28 4", "aria-hidden": true }, line(seat, "M0 2H28")),
      nameTag(view, seat),
      h("b", signed(score)),
    ),
  );
  return h(
    "section.panel",
    h("h2", t("plot.title")),
    h(
      "div.plot",
      h("div.scale", { "aria-hidden": true }, h("span", signed(high)), h("span", signed(low))),
      h("svg", { ...box, role: "img", "aria-label": t("plot.title"), onclick }, lines, now),
      h("div.span", { "aria-hidden": true }, h("span", 0), t("count.deals", { n: played })),
    ),
    h("ul.legend", legend),
  );
}

const line = (seat, d) =>
  h("path.score", { class: `colour-${seat}`, d, "stroke-dasharray": DASHES[seat] });

/** Where an event lies between the payments before and after it. */
function placeOf(seqs, seq) {
  const index = lastUpTo(seqs, seq);
  return index + ((seq - seqs[index]) / (seqs[index + 1] - seqs[index]) || 0);
}

/** Made once for a history: `patch` skips a node that it has drawn already. */
function shapeOf(history) {
  const { standings, marks, deals } = history;
  const seqs = standings.map(({ seq }) => seq);
  const high = standings.reduce((most, { scores }) => Math.max(most, ...scores), 1);
  const low = standings.reduce((least, { scores }) => Math.min(least, ...scores), -1);
  const scoreLine = (_, seat, { length }) => {
    // Defenders often have the same score, so each line lies a hair beside the others.
    const nudge = (seat - (length - 1) / 2) * (high - low) * 0.012;
    const points = standings.map(({ scores }, index) => `${index} ${nudge - scores[seat]}`);
    return line(seat, `M${points.join("L")}`);
  };
  const ticks = (kind) => {
    const marked = marks.filter((seq) => markOf(history.event(seq)) === kind);
    const d = marked.map((seq) => `M${placeOf(seqs, seq)} ${-low}v${(low - high) / 14}`).join("");
    return d && h(`path.${kind}`, { d });
  };
  const lines = h(
    "g",
    h("path.zero", { d: `M0 0H${seqs.length - 1}` }),
    ticks("timeout"),
    ticks("intervention"),
    standings[0].scores.map(scoreLine),
  );
  return { seqs, high, low, lines, played: deals.filter(({ result }) => result).length };
}
