// The score sheet as players keep it: a line a deal, with running totals and the pules.

import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { nameOf } from "../felt/names.js";
import { amount } from "../felt/result.js";
import { replayLink } from "../page/address.js";
import { openDialog, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { signed, t } from "../page/language.js";
import { explain } from "../page/notices.js";

const PAGE = 100;

export function showScoreSheet({ id, scene }) {
  let [sheet, lines, failure] = [null, [], null];
  // A long sheet opens at its end. Lines for voided deals may push that onto a second page.
  let first = Math.max(0, scene.deals_played - PAGE);

  async function load() {
    const found = [];
    try {
      for (let after = first; after !== null; after = sheet.next) {
        sheet = await call("GET", `${tablePath(id)}/score-sheet`, { query: { after, limit: 500 } });
        found.push(...sheet.lines);
      }
      lines = found;
    } catch (problem) {
      failure = explain(problem);
    }
    redraw();
  }

  const earlier = () => {
    first = Math.max(0, first - PAGE);
    load();
  };
  openDialog(
    () => t("sheet.title"),
    () =>
      failure || !sheet
        ? h("p", failure ?? t("loading"))
        : [
            first > 0 && h("button", { onclick: earlier }, t("sheet.earlier")),
            grid(sheet, lines),
            debts(sheet),
          ],
  );
  load();
}

function grid(sheet, lines) {
  const { seats, totals, pules, stake, counts } = sheet;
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
        seats.map(({ seat }) => h("th", h("bdi", nameOf(sheet, seat)))),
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
      stake > 0 &&
        counts &&
        foot(
          "result.chips",
          totals.map((total) => amount(total * stake)),
        ),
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

function debts(sheet) {
  const sentence = ({ debtor, creditor, points, chips }) =>
    t("sheet.owes", {
      debtor: nameOf(sheet, debtor),
      creditor: nameOf(sheet, creditor),
      sum: chips ? t("count.chips", { n: chips }) : t("count.score", { n: points }),
    });
  return h(
    "ul.debts",
    sheet.debts?.map((debt) => h("li", h("bdi", sentence(debt)))),
  );
}
