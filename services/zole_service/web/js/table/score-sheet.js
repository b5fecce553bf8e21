// The score sheet as players keep it: a line a deal, with running totals and the pules.

import { amount } from "../felt/explanation.js";
import { nameOf, nameTag } from "../felt/names.js";
import { resultPanel, settlementPanel } from "../felt/result.js";
import { reversalNote, reversalOf } from "../felt/reversals.js";
import { describeRake } from "../felt/terms.js";
import { replayLink } from "../page/address.js";
import { openDialog, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { signed, t } from "../page/language.js";
import { failure } from "../page/notices.js";

export function showScoreSheet(table) {
  const { sheet } = table;
  let opened = null;
  const open = (line) => {
    const wasOpen = opened;
    opened = line;
    if (line?.kind === "deal") sheet.results.fetch(line.deal);
    redraw();
    // The keyboard goes to the way back, and then returns to the line that it came from.
    document.querySelector(line ? ".to-sheet" : `[data-line="${wasOpen.line}"]`)?.focus();
  };
  const earlier = () => h("button", { onclick: () => sheet.showEarlier() }, t("sheet.earlier"));
  const whole = (data) => [
    sheet.first > 0 && earlier(),
    grid(data, open),
    legend(data),
    data.reversals.map(reversalNote),
    chips(data),
    data.counts && data.rake && h("p.soft", describeRake(data.rake)),
    debts(data),
  ];
  const back = () => h("button.to-sheet", { onclick: () => open(null) }, t("sheet.back"));
  sheet.refresh();
  openDialog(
    () => (opened?.deal ? t("deal.number", { n: opened.deal }) : t("sheet.title")),
    () =>
      opened
        ? [explained(table, opened), h("div.buttons", back(), replayButton(table, opened))]
        : fromSheet(sheet, whole),
  );
}

const replayButton = ({ id }, { seq }) =>
  h("a.button", { href: replayLink({ table: id, at: seq }), target: "_blank" }, t("replay.open"));

function explained({ feed: { view }, sheet: { results, data } }, line) {
  if (!view) return null;
  const reversal = reversalOf(data, line.deal);
  if (line.kind === "pules") {
    return settlementPanel(view, { ...line, parts: view.closing_parts }, { reversal });
  }
  if (line.kind !== "deal")
    return h("p", t("sheet.voided", { reason: t(`reason.${line.void_reason}`) }));
  const { result, problem } = results.of(line.deal);
  if (problem) return failure(problem, () => results.fetch(line.deal));
  return result ? resultPanel(view, result, { reversal }) : h("p.soft", t("loading"));
}

const hasPules = (sheet) =>
  [sheet, ...sheet.lines].some(({ pules }) => pules.common || pules.personal.some(Boolean));

const legend = (sheet) =>
  h(
    "ul.soft.key-to-sheet",
    h("li", t("sheet.legend")),
    hasPules(sheet) && h("li", h("span.loss", "● "), t("sheet.legend_pules")),
  );

/** What `draw` makes of the sheet, once it is there. */
export function fromSheet(sheet, draw) {
  const { data, problem } = sheet.keepFresh();
  if (problem) return failure(problem, () => sheet.refresh());
  return data ? draw(data) : h("p.soft", t("loading"));
}

const chips = (sheet) => sheet.stake > 0 && sheet.counts && standings(sheet, sheet);

function grid(sheet, open) {
  const { lines, seats, totals, pules } = sheet;
  const withPules = hasPules(sheet);
  const foot = (label, cells, common) =>
    h(
      "tr",
      h("th", { scope: "row" }, t(label)),
      cells.map((cell) => h("td", cell)),
      withPules && h("td", common),
    );
  return h(
    "table.sheet.score-sheet",
    h(
      "thead",
      h(
        "tr",
        h("th", t("sheet.deal")),
        seats.map(({ seat }) => h("th", nameTag(sheet, seat))),
        withPules && h("th", t("sheet.common")),
      ),
    ),
    h(
      "tbody",
      lines.map((line) => row(line, withPules, open, reversalOf(sheet, line.deal))),
    ),
    h(
      "tfoot",
      foot("sheet.total", totals.map(amount)),
      withPules && foot("sheet.pules", pules.personal, pules.common),
    ),
  );
}

function row(line, withPules, open, reversal) {
  const { kind, deal, contract, declarer, payments, totals, pules } = line;
  const what = kind === "deal" ? t(`contract.${contract ?? "pule"}`) : t(`sheet.kind_${kind}`);
  const isReversed = reversal && payments.some(Boolean);
  const props = { "data-line": line.line, onclick: () => open(line) };
  return h(
    "tr",
    { class: isReversed && "reversed" },
    h(
      "th",
      { scope: "row" },
      h("button.link", props, deal ? `${deal}. ${what}` : what),
      isReversed && h("small", t("reversal.tag")),
    ),
    totals.map((total, seat) =>
      h(
        "td",
        { class: seat === declarer && "declared" },
        signed(total),
        h("small", puleMarks(pules.personal[seat]), amount(payments[seat])),
      ),
    ),
    withPules && h("td.loss", pules.common || ""),
  );
}

const puleMarks = (n) =>
  n > 0 &&
  h(
    "span.pule",
    { role: "img", "aria-label": t("count.pules", { n }) },
    n > 3 ? `${n}●` : "●".repeat(n),
  );

/** The seats from the best score down, with their chips if there is a `sheet` that books any. */
export function standings(scene, sheet) {
  const stake = sheet?.counts ? sheet.stake : 0;
  const hasRake = stake > 0 && sheet.rake_chips.some(Boolean);
  const ranked = [...scene.seats].sort((one, other) => other.score - one.score);
  const row = ({ seat, score }) =>
    h(
      "tr",
      h("th", { scope: "row" }, nameTag(scene, seat)),
      h("td", amount(score)),
      stake > 0 && h("td", amount(sheet.payable[seat] * stake)),
      hasRake && h("td", amount(-sheet.rake_chips[seat])),
    );
  const heads = [h("td"), h("th", t("result.payment")), stake > 0 && h("th", t("result.chips"))];
  if (hasRake) heads.push(h("th", t("ledger.rake")));
  return h("table.sheet", h("thead", h("tr", heads)), h("tbody", ranked.map(row)));
}

export function debts(sheet) {
  const sentence = ({ debtor, creditor, points, chips }) =>
    t("sheet.owes", {
      debtor: nameOf(sheet, debtor),
      creditor: nameOf(sheet, creditor),
      sum: chips ? t("count.chips", { n: chips }) : t("count.score", { n: points }),
    });
  return h(
    "ul.debts",
    sheet.debts?.map((debt) => h("li", sentence(debt))),
  );
}
