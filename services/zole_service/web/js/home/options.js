// The options of a new table, as form fields and as the API takes them.

import { house } from "../api/house.js";
import { describeRake } from "../felt/terms.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { checkbox, choice, field } from "../page/fields.js";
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
  const { deals } = target.form.elements;
  deals.value = target.value ? 24 : "";
  if (deals.selectedIndex < 0) deals.selectedIndex = deals.length - 1;
}

/** The longest table and turn that the house allows at this stake. Infinity is no limit. */
function longestAt(stake) {
  const limits = Number(stake) > 0 ? house() : {};
  return {
    deals: limits.max_staked_deals ?? Infinity,
    seconds: limits.max_staked_turn_seconds ?? Infinity,
  };
}

/** The `usual` choices that the limit allows, or else the limit itself. */
function upTo(limit, usual) {
  const allowed = usual.filter((n) => n <= limit);
  return allowed.length > 0 ? allowed : [limit];
}

function stakeFields() {
  const { stakes, max_stake: max, guest_stakes: guestsMayStake, rake } = house();
  if (guestsMayStake === false) return h("p.soft.wide", t("error.guests_cannot_stake"));
  const [label, props] = [t("options.stake"), { name: "stake", oninput: redraw }];
  const offered = stakes && [...new Set([0, ...stakes])].map((n) => [n, n]);
  return [
    offered
      ? choice(label, props, offered)
      : field(label, h("input", { ...props, type: "number", min: 0, max, value: 0 })),
    field(t("options.buy_in"), h("input", { name: "buy_in", type: "number", min: 1 })),
    h("p.soft.wide", rake && `${describeRake(rake)}. `, t("options.bots_cancel_stake")),
  ];
}

export function optionFields() {
  const select = (name, options) => choice(t(`options.${name}`), { name }, options);
  const tick = (name, checked) => checkbox(t(`options.${name}`), { name, checked });
  const presets = [["", t("preset.own")], ...named("preset", ["federation", "rondo"])];
  const sizes = [3, 4, 5].map((n) => [n, n]);
  const longest = longestAt(document.querySelector("[name=stake]")?.value);
  const lengths = upTo(longest.deals, [Infinity, 3, 6, 12, 24]).map((n) =>
    n === Infinity ? ["", t("options.open_ended")] : [n, t("count.deals", { n })],
  );
  const clocks = upTo(longest.seconds, [15, 30, 60, 120, Infinity]).map((n) =>
    n === Infinity ? ["none", t("options.untimed")] : [n, t("options.seconds", { n })],
  );
  return h(
    "details",
    h("summary", t("options.title")),
    h(
      "div.fields",
      h("div.wide", choice(t("options.preset"), { name: "preset", onchange: fitLength }, presets)),
      select("seats", sizes),
      levelField(),
      select("deals", lengths),
      select("clock", [["", t("options.usual_clock")], ...clocks]),
      select("all_pass", named("contract", ["galds", "galdins", "pule"])),
      stakeFields(),
      tick("mazais", true),
      tick("manual_cut", false),
      tick("listed", false),
      tick("chat", false),
    ),
  );
}

/** Against bots alone nobody is kept waiting, so the usual clock there is none. */
export function rulesFrom(form, againstBots) {
  const usual = Math.min(againstBots ? Infinity : 60, longestAt(form.stake).seconds);
  const clock = form.clock || (usual === Infinity ? "none" : usual);
  return {
    ...PACE,
    ...(form.preset
      ? { preset: form.preset }
      : { all_pass: form.all_pass, mazais: "mazais" in form }),
    buy_in: Number(form.buy_in) || undefined,
    cut: "manual_cut" in form ? "manual" : "auto",
    stake: Number(form.stake ?? 0),
    deals: Number(form.deals) || null,
    turn_seconds: Number(clock) || null,
  };
}
