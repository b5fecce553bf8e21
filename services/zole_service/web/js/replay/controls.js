// Moving through a history: by button, by slider and by key.

import { nameOf } from "../felt/names.js";
import { h } from "../page/dom.js";
import { choice } from "../page/fields.js";
import { t } from "../page/language.js";
import { lastUpTo } from "./history.js";
import { shareButtons } from "./sharing.js";

const STEPS = {
  previous_deal: { key: "PageUp", direction: -1, icon: "M6 5v14M18 5l-8 7 8 7z" },
  back: { key: "ArrowLeft", direction: -1, icon: "M15 5l-7 7 7 7" },
  forward: { key: "ArrowRight", direction: 1, icon: "M9 5l7 7-7 7" },
  next_deal: { key: "PageDown", direction: 1, icon: "M18 5v14M6 5l8 7-8 7z" },
};

function target(replay, name) {
  const { moments, deals } = replay.history;
  const stops = name.endsWith("deal")
    ? [...deals.map(({ dealt }) => dealt), moments.at(-1)]
    : moments;
  return replay.neighbour(stops, STEPS[name].direction);
}

export function stepByKey(replay, event) {
  const name = Object.keys(STEPS).find((each) => STEPS[each].key === event.key);
  const isModified = event.altKey || event.ctrlKey || event.metaKey;
  if (!name || isModified || !replay.history?.events.length) return;
  if (event.target.closest("select, dialog")) return;
  event.preventDefault();
  const seq = target(replay, name);
  if (seq) replay.goTo(seq);
}

export function controls(replay, caption) {
  const { moments } = replay.history;
  const buttons = Object.entries(STEPS).map(([name, { icon }]) => {
    const [seq, label] = [target(replay, name), t(`replay.${name}`)];
    return h(
      "button",
      {
        class: name === "forward" && "primary",
        title: label,
        "aria-label": label,
        "aria-disabled": !seq,
        onclick: () => seq && replay.goTo(seq),
      },
      h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: icon })),
    );
  });
  const slider = h("input", {
    type: "range",
    min: 0,
    max: moments.length - 1,
    value: lastUpTo(moments, replay.at),
    "aria-label": t("replay.moment"),
    "aria-valuetext": caption,
    oninput: ({ target }) => replay.goTo(moments[target.valueAsNumber]),
  });
  return h("div.controls", h("div.buttons", { "data-repeats": true }, buttons), slider);
}

export function viewpoint(replay) {
  const { view, eyes } = replay;
  const options = [
    ["", t("replay.all_open")],
    ...view.seats.map(({ seat }) => [seat, nameOf(view, seat)]),
  ];
  const onchange = ({ target }) => replay.lookThrough(target.value ? Number(target.value) : null);
  return h(
    "div.fields",
    choice(t("replay.eyes"), { value: String(eyes ?? ""), onchange }, options),
    shareButtons(replay),
  );
}
