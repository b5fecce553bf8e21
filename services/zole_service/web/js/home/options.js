// The options of a new table, as form fields and as the API takes them.

import { h } from "../page/dom.js";
import { choice, field } from "../page/fields.js";
import { t } from "../page/language.js";
import { lasting } from "../page/storage.js";

// Slower than the service's defaults, so that a person can follow the bots and read each result.
export const PACE = { bot_delay_ms: 900, deal_pause_ms: 5000 };

const named = (prefix, values) => values.map((value) => [value, t(`${prefix}.${value}`)]);

const LEVELS = ["easy", "medium", "expert"];

/** The bots' level that was last chosen in this browser. */
export const botLevel = () => LEVELS.find((each) => each === lasting.get("level")) ?? "medium";

export function levelField() {
  const onchange = ({ target }) => lasting.set("level", target.value);
  const props = { name: "level", value: botLevel(), onchange };
  return choice(t("options.level"), props, named("level", LEVELS));
}

/** Both presets are of 24 deals. The reader may still choose another length. */
function fitLength({ target }) {
  target.form.elements.deals.value = target.value ? 24 : "";
}

export function optionFields() {
  const select = (name, options) => choice(t(`options.${name}`), { name }, options);
  const tick = (name, checked) =>
    h("label.tick", h("input", { type: "checkbox", name, checked }), t(`options.${name}`));
  const presets = [["", t("preset.own")], ...named("preset", ["federation", "rondo"])];
  const sizes = [3, 4, 5].map((n) => [n, n]);
  const lengths = [3, 6, 12, 24].map((n) => [n, t("count.deals", { n })]);
  const clocks = [15, 30, 60, 120].map((n) => [n, t("options.seconds", { n })]);
  return h(
    "details",
    h("summary", t("options.title")),
    h(
      "div.fields",
      h("div.wide", choice(t("options.preset"), { name: "preset", onchange: fitLength }, presets)),
      select("seats", sizes),
      levelField(),
      select("deals", [["", t("options.open_ended")], ...lengths]),
      select("clock", [["", t("options.usual_clock")], ...clocks, ["none", t("options.untimed")]]),
      select("all_pass", named("contract", ["galds", "galdins", "pule"])),
      field(t("options.stake"), h("input", { name: "stake", type: "number", min: 0, value: 0 })),
      field(t("options.buy_in"), h("input", { name: "buy_in", type: "number", min: 1 })),
      h("p.soft.wide", t("options.bots_cancel_stake")),
      tick("mazais", true),
      tick("manual_cut", false),
      tick("listed", false),
      tick("chat", false),
    ),
  );
}

/** Against bots alone nobody is kept waiting, so the usual clock there is none. */
export function rulesFrom(form, againstBots) {
  const clock = form.clock || (againstBots ? "none" : 60);
  return {
    ...PACE,
    ...(form.preset
      ? { preset: form.preset }
      : { all_pass: form.all_pass, mazais: "mazais" in form }),
    buy_in: Number(form.buy_in) || undefined,
    cut: "manual_cut" in form ? "manual" : "auto",
    stake: Number(form.stake),
    deals: Number(form.deals) || null,
    turn_seconds: Number(clock) || null,
  };
}
