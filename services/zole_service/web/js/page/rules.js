// The game in a few paragraphs, for a newcomer: as the table on show plays it, or else in general.

import { TRUMPS, cardRow } from "../felt/cards.js";
import { describeRules, describeVariants } from "../felt/terms.js";
import { hintsTick } from "../table/hints.js";
import { openDialog, tableOnShow } from "./app.js";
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

const terms = (names, values) =>
  h(
    "dl",
    names.map((name) => [h("dt", t(`contract.${name}`)), h("dd", t(`rules.${name}`, values))]),
  );

const list = (name, cases) =>
  h(
    "ol",
    cases.map((each) => h("li", t(`rules.${name}.${each}`))),
  );

const USUAL = { mazais: true, mazais_loss: 7, melnais: true, stake: 1 };
const IF_ALL_PASS = { galds: ["galds"], galdins: ["galdins"], pule: ["pule"], rondo: ["rondo", "pule"] };

function rules() {
  const table = tableOnShow();
  const options = table?.rules ?? USUAL;
  const allPass = IF_ALL_PASS[options.all_pass] ?? Object.keys(IF_ALL_PASS);
  const bids = ["lielais", "zole", "mazais", "melnais"].filter((bid) => options[bid] !== false);
  const hasOvercall = options.mazais && options.mazais_overcall;
  return h(
    "div.rules",
    table && h("p", h("b", t("rules.here", { terms: summary(table) }))),
    h("p", t("rules.intro")),
    part("trumps", cardRow(TRUMPS)),
    part("suits", cardRow(["AC", "TC", "KC", "9C"])),
    part(
      "bidding",
      h("p", t(hasOvercall ? "rules.overcall" : "rules.first_bidder")),
      terms(bids, { n: options.mazais_loss }),
      !table && h("p", t("rules.variants")),
    ),
    part("play"),
    part("payments", payments(options.melnais)),
    part("conceding"),
    h("h3", t("rules.all_pass")),
    !table && h("p", t("rules.all_pass.text")),
    terms(allPass),
    allPass.includes("pule") &&
      part(
        "pules",
        list("pules", ["own", "common", "other"]),
        h("p", t("rules.pules.lost")),
        h("p", t("rules.pules.close")),
      ),
    options.stake > 0 && part("stake"),
    part("keys"),
    hintsTick(),
  );
}

const summary = (table) => [describeRules(table), ...describeVariants(table.rules)].join(" · ");

function payments(withMelnais) {
  const contracts = ["lielais", "zole", "melnais"].slice(0, withMelnais ? 3 : 2);
  const heads = contracts.map((name) => h("th", t(`contract.${name}`)));
  const rows = Object.entries(PAYMENTS).map(([grade, rates]) =>
    h(
      "tr",
      h("th", { scope: "row" }, t(`grade.${grade}`)),
      rates.slice(0, contracts.length).map((n) => h("td", signed(n))),
    ),
  );
  return h("table.sheet", h("thead", h("tr", h("td"), heads)), h("tbody", rows));
}
