// The score sheet as players keep it: a line a deal, with running totals and the pules.

import { nameOf, nameTag } from "../felt/names.js";
import { amount } from "../felt/result.js";
import { replayLink } from "../page/address.js";
import { openDialog } from "../page/app.js";
import { h } from "../page/dom.js";
import { signed, t } from "../page/language.js";
import { failure } from "../page/notices.js";

export function showScoreSheet({ sheet }) {
  const earlier = () => h("button", { onclick: () => sheet.showEarlier() }, t("sheet.earlier"));
  openDialog(
    () => t("sheet.title"),
    () =>
      fromSheet(sheet, (data) => [
        sheet.first > 0 && earlier(),
        grid(data),
        chips(data),
        debts(data),
      ]),
  );
}

/** What `draw` makes of the sheet, once it is there. */
export function fromSheet(sheet, draw) {
  const { data, problem } = sheet.keepFresh();
  if (problem) return failure(problem, () => sheet.retry());
  return data ? draw(data) : h("p.soft", t("loading"));
}

const chips = (sheet) => sheet.stake > 0 && sheet.counts && standings(sheet, sheet.stake);

function grid(sheet) {
  const { lines, seats, totals, pules } = sheet;
  const hasPules = [sheet, ...lines].some(
    ({ pules }) => pules.common || pules.personal.some(Boolean),
  );
  const foot = (label, cells, common) =>
    h(
      "tr",
      h("th", { scope: "row" }, t(label)),
      cells.map((cell) => h("td", cell)),
      hasPules && h("td", common),
    );
  return h(
    "table.sheet.score-sheet",
    h(
      "thead",
      h(
        "tr",
        h("th", t("sheet.deal")),
        seats.map(({ seat }) => h("th", nameTag(sheet, seat))),
        hasPules && h("th", t("sheet.common")),
      ),
    ),
    h(
      "tbody",
      lines.map((line) => row(sheet, line, hasPules)),
    ),
    h(
      "tfoot",
      foot("sheet.total", totals.map(amount)),
      hasPules && foot("sheet.pules", pules.personal, pules.common),
    ),
  );
}

function row(sheet, line, hasPules) {
  const { kind, deal, contract, declarer, payments, totals, pules, seq } = line;
  const what = kind === "deal" ? t(`contract.${contract ?? "pule"}`) : t(`sheet.kind_${kind}`);
  const href = replayLink({ table: sheet.table, at: seq });
  return h(
    "tr",
    h("th", { scope: "row" }, h("a", { href, target: "_blank" }, deal ? `${deal}. ${what}` : what)),
    totals.map((total, seat) =>
      h(
        "td",
        { class: seat === declarer && "declared" },
        signed(total),
        h("small", puleMarks(pules.personal[seat]), amount(payments[seat])),
      ),
    ),
    hasPules && h("td.loss", pules.common || ""),
  );
}

const puleMarks = (n) =>
  n > 0 &&
  h(
    "span.pule",
    { role: "img", "aria-label": t("count.pules", { n }) },
    n > 3 ? `${n}●` : "●".repeat(n),
  );

/** The seats from the best score down, with their chips if a point is worth any. */
export function standings(scene, stake) {
  const ranked = [...scene.seats].sort((one, other) => other.score - one.score);
  const row = ({ seat, score }) =>
    h(
      "tr",
      h("th", { scope: "row" }, nameTag(scene, seat)),
      h("td", amount(score)),
      stake > 0 && h("td", amount(score * stake)),
    );
  const heads = [h("td"), h("th", t("result.payment")), stake > 0 && h("th", t("result.chips"))];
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
