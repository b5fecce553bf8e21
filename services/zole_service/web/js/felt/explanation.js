// Why each seat paid what it did. The API gives a payment's `parts`, and each becomes a sentence.
//
// The table, the score sheet and the replay all explain with this, and none of them knows a rule.

import { h } from "../page/dom.js";
import { hasText, signed, t } from "../page/language.js";
import { nameOf, namesOf } from "./names.js";

export const amount = (n) =>
  h("span.amount", { class: n > 0 ? "gain" : n < 0 && "loss" }, signed(n));

/** A part that is newer than this page is still told, by its name and by what it pays. */
export function sentence(scene, part) {
  const { kind, basis, seats, rate, pules, payments } = part;
  const key = [`part.${kind}.${basis ?? (rate < 0 ? "lost" : "won")}`, `part.${kind}`].find(
    hasText,
  );
  if (!key) {
    const paid = payments.flatMap((n, seat) => (n ? `${nameOf(scene, seat)} ${signed(n)}` : []));
    return `${t(`part.${kind}`)}: ${paid.join(", ") || 0}.`;
  }
  const [name, other] = seats.map((seat) => nameOf(scene, seat));
  const names = namesOf(scene, seats);
  const sum = Math.abs(seats.reduce((all, seat) => all + payments[seat], 0));
  return t(key, { name, other, names, sum, rate: Math.abs(rate), n: pules ?? seats.length });
}

export const reasons = (scene, parts) =>
  h(
    "ul.reasons",
    parts.map((part) => h("li", sentence(scene, part))),
  );

/** A seat's payment, after its terms where more than one part made it: "−2 −3 = −5". */
export function sumOf(parts, seat, payment) {
  const terms = parts.map(({ payments }) => payments[seat]).filter(Boolean);
  return [
    terms.length > 1 && [h("small.terms", `${terms.map(signed).join("\u00a0")} =`), " "],
    amount(payment),
  ];
}
