// The game in a few paragraphs, for a newcomer.

import { TRUMPS, cardRow } from "../felt/cards.js";
import { openDialog } from "./app.js";
import { h } from "./dom.js";
import { signed, t } from "./language.js";

const PAYMENTS = {
  all_tricks: [3, 7, 14],
  "91_or_more": [2, 6, 12],
  "61_to_90": [1, 5, 10],
  "31_to_60": [-2, -6, -12],
  "30_or_fewer": [-3, -7, -14],
  no_tricks: [-4, -8, -16],
};

export const showRules = () => openDialog(() => t("rules.title"), rules);

const part = (name, ...more) => [
  h("h3", t(`rules.${name}`)),
  h("p", t(`rules.${name}.text`)),
  more,
];

const terms = (names) =>
  h(
    "dl",
    names.map((name) => [h("dt", t(`contract.${name}`)), h("dd", t(`rules.${name}`))]),
  );

const list = (name, cases) =>
  h(
    "ol",
    cases.map((each) => h("li", t(`rules.${name}.${each}`))),
  );

function rules() {
  return h(
    "div.rules",
    h("p", t("rules.intro")),
    part("trumps", cardRow(TRUMPS)),
    part("suits", cardRow(["AC", "TC", "KC", "9C"])),
    part("bidding", terms(["lielais", "zole", "mazais", "melnais"])),
    part("play"),
    part("payments", payments()),
    part("conceding"),
    part("all_pass", terms(["galds", "galdins", "pule", "rondo"])),
    part(
      "pules",
      list("pules", ["own", "common", "other"]),
      h("p", t("rules.pules.lost")),
      h("p", t("rules.pules.close")),
    ),
    part("stake"),
    part("keys"),
  );
}

function payments() {
  const heads = ["lielais", "zole", "melnais"].map((name) => h("th", t(`contract.${name}`)));
  const rows = Object.entries(PAYMENTS).map(([grade, rates]) =>
    h(
      "tr",
      h("th", { scope: "row" }, t(`grade.${grade}`)),
      rates.map((n) => h("td", signed(n))),
    ),
  );
  return h("table.sheet", h("thead", h("tr", h("td"), heads)), h("tbody", rows));
}
