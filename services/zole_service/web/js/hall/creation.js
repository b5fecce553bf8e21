// The screen that makes a hall or a season, and lists the reader's seasons.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { nameField, underName } from "../home/name.js";
import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { checkbox, choice, submitting, textField } from "../page/fields.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";

const NEW_HALL = { rounds: 7, round_minutes: 60, seats: 4, spare_tables: "three" };
const SIZES = [3, 4, 5];

const titleField = (label, value) =>
  textField(label, "title", { value, required: true, maxlength: 100, pattern: ".*\\S.*" });

const numberField = (label, name, value, more) =>
  textField(label, name, { type: "number", min: 1, value, ...more });

/** What a hall's organiser may change until it starts. */
export function hallFields(hall) {
  const sizes = [4, 3].map((n) => [n, n]);
  const spare = [
    ["three", 3],
    ["five", 5],
  ];
  const matchPoints = (n) =>
    textField(t("hall.match_points", { n }), `places_${n}`, {
      value: hall.match_points?.[n]?.join(" "),
      placeholder: { 3: "6 4 2", 4: "6 4 2 0", 5: "6 4 2 1 0" }[n],
      pattern: ` *\\d+([,; ]+\\d+){${n - 1}} *`,
    });
  return [
    titleField(t("tournament.new.title"), hall.name),
    h(
      "div.fields",
      numberField(t("tournament.new.rounds"), "rounds", hall.rounds, { max: 30, required: true }),
      numberField(t("tournament.new.deals"), "deals", hall.rules?.deals),
      numberField(t("tournament.new.round_minutes"), "round_minutes", hall.round_minutes),
      numberField(t("hall.max_entrants"), "max_entrants", hall.max_entrants, { min: 3 }),
      choice(t("options.seats"), { name: "seats", value: hall.seats }, sizes),
      choice(t("hall.spare_tables"), { name: "spare_tables", value: hall.spare_tables }, spare),
    ),
    h("div.fields", SIZES.map(matchPoints)),
  ];
}

export function hallFrom(form) {
  const own = SIZES.map((n) => [n, form[`places_${n}`].match(/\d+/g)?.map(Number)]).filter(
    ([, points]) => points,
  );
  return {
    name: form.title.trim(),
    rounds: Number(form.rounds),
    rules: { deals: Number(form.deals) || null },
    round_minutes: Number(form.round_minutes) || null,
    max_entrants: Number(form.max_entrants) || undefined,
    seats: Number(form.seats),
    spare_tables: form.spare_tables,
    match_points: own.length > 0 ? Object.fromEntries(own) : null,
  };
}

const seasonFrom = (form) => ({
  name: form.title.trim(),
  counted: Number(form.counted) || null,
  by: form.by,
});

/** `kind` is `tournament` or `season`. */
const creating = (kind, bodyFrom) =>
  submitting((form) =>
    underName(
      form.name,
      () => call("POST", `${kind}s`, { body: bodyFrom(form) }),
      ({ id }) => location.assign(playLink({ [kind]: id })),
    ),
  );

export function newHallScreen() {
  const own = player() && new Fetched(() => call("GET", "players/me/seasons"));
  return {
    draw() {
      document.title = `${t("hall.new")} · Zole`;
      const seasons = own?.data?.seasons ?? [];
      return frame(
        "tournament.hall",
        h("a.button.quiet", { href: playLink({ tournaments: "all" }) }, t("tournament.all")),
        h("div.column", hallPanel(seasons)),
        h("div.column", seasonPanel(seasons)),
      );
    },
  };
}

function hallPanel(seasons) {
  const bodyFrom = (form) => ({
    ...hallFrom(form),
    venue: "hall",
    private: "private" in form,
    season: form.season || undefined,
  });
  const options = [["", "–"], ...seasons.map(({ id, name }) => [id, name ?? t("season.unnamed")])];
  return h(
    "section.panel.new-hall",
    h("h1", t("hall.new")),
    h("p.soft", t("hall.new.text")),
    h(
      "form",
      { onsubmit: creating("tournament", bodyFrom) },
      hallFields(NEW_HALL),
      seasons.length > 0 && choice(t("hall.season"), { name: "season" }, options),
      checkbox(t("tournament.new.private"), { name: "private" }),
      h("div", { key: "name" }, nameField()),
      h("button.primary", t("tournament.new.create")),
    ),
  );
}

function seasonPanel(seasons) {
  const line = ({ id, name }) =>
    h(
      "li",
      { key: id },
      h("div", { id: `season-${id}` }, h("bdi", name ?? t("season.unnamed"))),
      h(
        "a.button",
        { href: playLink({ season: id }), "aria-describedby": `season-${id}` },
        t("tournament.open"),
      ),
    );
  const orders = ["match_points", "places"].map((by) => [by, t(`season.by.${by}`)]);
  return h(
    "section.panel.new-season",
    h("h2", t("season.all")),
    h("p.soft", t("season.text")),
    h("ul.rows", seasons.map(line)),
    h(
      "form",
      { onsubmit: creating("season", seasonFrom) },
      titleField(t("season.name")),
      numberField(t("season.counted"), "counted"),
      choice(t("season.by"), { name: "by" }, orders),
      nameField(),
      h("button", t("season.create")),
    ),
  );
}
