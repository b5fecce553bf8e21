// How a deal ended. `result` is a view's `last_result`, or the data of `deal_finished`.

import { h } from "../page/dom.js";
import { signed, t } from "../page/language.js";
import { paper } from "../page/paper.js";
import { cardRow } from "./cards.js";
import { nameOf, nameTag } from "./names.js";
import { chipsAPoint } from "./terms.js";

export const amount = (n) =>
  h("span.amount", { class: n > 0 ? "gain" : n < 0 && "loss" }, signed(n));

export function headline(scene, { contract, declarer, outcome }) {
  if (contract === null) return t("result.passed_out");
  if (declarer === null) return t("result.played", { contract: t(`contract.${contract}`) });
  return t(`result.${outcome}`, {
    name: nameOf(scene, declarer),
    contract: t(`object.${contract}`),
  });
}

function detail({ declarer, grade, points, conceded }) {
  const remark = grade && !["61_to_90", "31_to_60"].includes(grade) && t(`remark.${grade}`);
  const parts = [grade && t("count.points", { n: points[declarer] }), remark];
  return [...parts, conceded && t("result.conceded")].filter(Boolean).join(" · ");
}

export function resultPanel(scene, result, ...buttons) {
  const { contract, declarer, tricks_won: tricks, points, payments, talon, buried } = result;
  const stake = chipsAPoint(scene);
  const count = (values, seat) => h("td", contract && result.hands[seat] ? values[seat] : "–");
  const rows = scene.seats.map(({ seat }) =>
    h(
      "tr",
      { class: seat === declarer && "declarer" },
      h("th", { scope: "row" }, nameTag(scene, seat)),
      count(tricks, seat),
      count(points, seat),
      h("td", amount(payments[seat])),
      stake > 0 && h("td", amount(payments[seat] * stake)),
    ),
  );
  const columns = ["tricks", "points", "payment", stake > 0 && "chips"].filter(Boolean);
  const body = [
    h("p.detail", detail(result)),
    h(
      "table.sheet",
      h(
        "thead",
        h(
          "tr",
          h("td"),
          columns.map((name) => h("th", t(`result.${name}`))),
        ),
      ),
      h("tbody", rows),
    ),
    h("div.aside-cards", asideCards("talon", talon), asideCards("buried", buried)),
  ];
  return paper("result", { title: headline(scene, result), body, buttons });
}

export const asideCards = (label, cards) =>
  cards?.length > 0 && h("span.labelled", { key: label }, t(label), cardRow(cards));
