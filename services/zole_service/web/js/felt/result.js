// How a deal ended, and how the last pules were settled.
//
// `result` is the API's result of a deal. A replay starts with the data of `deal_finished`, which
// has the same figures but no `parts`.

import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { paper } from "../page/paper.js";
import { cardRow } from "./cards.js";
import { amount, reasons, sentence, sumOf } from "./explanation.js";
import { nameOf, nameTag, namesOf } from "./names.js";
import { overcallIn } from "./overcall.js";
import { reversalNote } from "./reversals.js";
import { chipsAPoint } from "./terms.js";

const [TRICKS, POINTS] = [8, 120];

// Where each plays alone, one of these parts says what decided the deal.
const DECIDING = ["galds", "galdins", "rondo_loss", "all_tied"];

const total = (numbers) => numbers.reduce((sum, n) => sum + n, 0);

export function headline(scene, { contract, declarer, outcome, payments }) {
  if (contract === null) return t("result.passed_out");
  const game = t(`object.${contract}`);
  if (declarer !== null) {
    return t(`result.${outcome}`, { name: nameOf(scene, declarer), contract: game, n: 1 });
  }
  // Galds is played for a winner, and the other games of all against all for a loser.
  const [verb, sign] = contract === "galds" ? ["won", 1] : ["lost", -1];
  const seats = [...payments.keys()].filter((seat) => Math.sign(payments[seat]) === sign);
  if (seats.length === 0) return t("result.tied", { contract: t(`contract.${contract}`) });
  return t(`result.${verb}`, { name: namesOf(scene, seats), contract: game, n: seats.length });
}

function detail({ declarer, grade, points, conceded, bids }) {
  const remark = grade && !["61_to_90", "31_to_60"].includes(grade) && t(`remark.${grade}`);
  const parts = [grade && t("count.points", { n: points[declarer] }), remark];
  parts.push(overcallIn(bids) && t("overcall.detail"), conceded && t("result.conceded"));
  return parts.filter(Boolean).join(" · ");
}

/** A row a seat: `counts` gives its cells under `columns`, and the payment follows. */
function figures(scene, { payments, parts = [], declarer }, columns = [], counts = () => [], last) {
  const stake = chipsAPoint(scene);
  const rows = scene.seats.map(({ seat }) =>
    h(
      "tr",
      { class: seat === declarer && "declarer" },
      h("th", { scope: "row" }, nameTag(scene, seat)),
      counts(seat).map((count) => h("td", count)),
      h("td.payment", sumOf(parts, seat, payments[seat])),
      stake > 0 && h("td", amount(payments[seat] * stake)),
    ),
  );
  const heads = [...columns, "payment", stake > 0 && "chips"]
    .filter(Boolean)
    .map((name) => h("th", t(`result.${name}`)));
  return h("table.sheet", h("thead", h("tr", h("td"), heads)), h("tbody", rows, last));
}

/** The tricks that the talon took, where it plays for nobody. */
function talonRow(scene, { contract, tricks_won: tricks, points }) {
  const isOwnHand = contract === "galds" || (contract === "rondo" && scene.seats.length === 3);
  const cells = [
    TRICKS - total(tricks),
    POINTS - total(points),
    "–",
    chipsAPoint(scene) > 0 && "–",
  ];
  return (
    isOwnHand &&
    h(
      "tr.talon",
      h("th", { scope: "row" }, t("talon")),
      cells.map((cell) => cell !== false && h("td", cell)),
    )
  );
}

/**
 * `missing` stands in for the explanation until the result has its parts. `reversal` is
 * the score sheet's, if the deal's chips were given back.
 */
export function resultPanel(scene, result, { buttons, missing, reversal } = {}) {
  const { contract, dealer, hands, tricks_won: tricks, points, parts, talon, buried } = result;
  // At a rondo of four or five, the talon is the hand of the dealer, who sits out.
  const isTalonDealers = contract === "rondo" && !hands[dealer];
  const hasPlayed = (seat) => hands[seat] || (isTalonDealers && seat === dealer);
  const counts = (seat) => (hasPlayed(seat) ? [tricks[seat], points[seat]] : ["–", "–"]);
  const deciding = parts?.find(({ kind }) => DECIDING.includes(kind));
  const others = parts?.filter((part) => part !== deciding);
  const body = [
    deciding ? h("p.detail.deciding", sentence(scene, deciding)) : h("p.detail", detail(result)),
    isTalonDealers && h("p.soft", t("result.dealers_talon", { name: nameOf(scene, dealer) })),
    reversal && reversalNote(reversal),
    contract && figures(scene, result, ["tricks", "points"], counts, talonRow(scene, result)),
    parts ? reasons(scene, others) : h("div.reasons", missing),
    h("div.aside-cards", asideCards("talon", talon), asideCards("buried", buried)),
  ];
  return paper("result", { title: headline(scene, result), body, buttons });
}

/** What the pules that were still open at the close came to. */
export function settlementPanel(scene, { payments, parts }, { buttons, reversal } = {}) {
  const note = reversal && reversalNote(reversal);
  const body = [note, figures(scene, { payments, parts }), reasons(scene, parts)];
  return paper("settlement", { title: t("sheet.kind_pules"), body, buttons });
}

export const asideCards = (label, cards) =>
  cards?.length > 0 && h("span.labelled", { key: label }, t(label), cardRow(cards));
