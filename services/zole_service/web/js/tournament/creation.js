// The form for a new tournament.

import { house } from "../api/house.js";
import { call } from "../api/player.js";
import { nameField, underName } from "../home/name.js";
import { PACE } from "../home/options.js";
import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { checkbox, choice, field, submitting } from "../page/fields.js";
import { t } from "../page/language.js";

const PRESETS = ["federation", "standard", "online", "rondo"];

const tournamentFrom = (form) => ({
  name: form.title.trim(),
  rounds: Number(form.rounds),
  rules: {
    ...PACE,
    preset: form.preset,
    deals: Number(form.deals),
    turn_seconds: Number(form.clock) || null,
  },
  seats: Number(form.seats),
  starts_at: form.starts_at ? new Date(form.starts_at).toISOString() : null,
  round_minutes: Number(form.round_minutes) || null,
  break_seconds: Number(form.break_seconds),
  private: "private" in form,
  entry_fee: Number(form.entry_fee ?? 0),
  prizes: Number(form.entry_fee) > 0 ? prizesFrom(form.prizes) : undefined,
});

/** A lone 0 says that there are no prizes. */
const prizesFrom = (text) => text.match(/\d+/g).map(Number).filter(Boolean);

const create = (form) =>
  underName(
    form.name,
    () => call("POST", "tournaments", { body: tournamentFrom(form) }),
    ({ id }) => location.assign(playLink({ tournament: id })),
  );

export function creationPanel() {
  // Whoever uses this page is a guest.
  const { organisers = "anyone", paid_organisers: paid = "anyone", max_entry_fee } = house();
  const mayCharge = paid === "anyone" && max_entry_fee !== 0;
  if (organisers !== "anyone") return h("section.panel", h("p", t("tournament.new.not_offered")));
  const input = (name, props) => field(t(`tournament.new.${name}`), h("input", { name, ...props }));
  const number = (name, value, min, max) =>
    input(name, { type: "number", value, min, max, required: value !== "" });
  const presets = PRESETS.map((name) => [name, t(`tournament.preset.${name}`)]);
  const clocks = [15, 30, 60, 120].map((n) => [n, `${n} s`]);
  const sizes = [4, 3].map((n) => [n, n]);
  return h(
    "section.panel",
    h("h2", t("tournament.new")),
    h(
      "form",
      { onsubmit: submitting(create) },
      input("title", { required: true, maxlength: 100, pattern: ".*\\S.*", autocomplete: "off" }),
      nameField(),
      h("div.fields", number("rounds", 3, 1, 30), number("deals", 8, 1)),
      choice(t("rules.title"), { name: "preset" }, presets),
      checkbox(t("tournament.new.private"), { name: "private" }),
      h(
        "details",
        h("summary", t("tournament.new.more")),
        h(
          "div.fields",
          choice(t("options.seats"), { name: "seats" }, sizes),
          choice(t("options.clock"), { name: "clock", value: 30 }, clocks),
          number("round_minutes", "", 1, 43_200),
          number("break_seconds", 60, 0, 604_800),
          mayCharge && [
            number("entry_fee", 0, 0, max_entry_fee),
            input("prizes", { pattern: "[0-9][0-9,; %]*", value: "50, 30, 20", required: true }),
          ],
          h("div.wide", input("starts_at", { type: "datetime-local" })),
        ),
      ),
      h("button.primary", t("tournament.new.create")),
    ),
  );
}
