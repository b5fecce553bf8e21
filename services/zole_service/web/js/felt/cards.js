// Cards: their order, their names and their faces.

import { h } from "../page/dom.js";
import { t } from "../page/language.js";

export const TRUMPS = "QC QS QH QD JC JS JH JD AD TD KD 9D 8D 7D".split(" ");
const PACK = [...TRUMPS, ...[..."CSH"].flatMap((suit) => [..."ATK9"].map((rank) => rank + suit))];

export const sorted = (cards) => PACK.filter((card) => cards.includes(card));

/** The suit that a card follows: "T" for any trump. */
export const suitOf = (card) => (TRUMPS.includes(card) ? "T" : card[1]);

export const cardName = ([rank, suit]) =>
  t("card.name", { rank: t(`rank.${rank}`), suit: t(`suit.${suit}`) });

export const cardNames = (cards) => cards.map(cardName).join(", ");

/** A card's face, as a picture or, given `tag` "button", as a control. */
export function card(code, props = {}, tag = "span") {
  const [rank, suit] = code;
  const isTrump = suitOf(code) === "T";
  return h(
    `${tag}.card`,
    {
      key: code,
      role: tag === "span" ? "img" : null,
      "aria-label": isTrump ? t("card.trump", { card: cardName(code) }) : cardName(code),
      "data-card": code,
      ...props,
      class: [`suit-${suit}`, `rank-${rank}`, isTrump && "trump", props.class].flat(),
    },
    h("span.index", { "data-rank": rank === "T" ? "10" : rank }, h("span.pip")),
    h("span.figure", "KQJ".includes(rank) && h("span.hat"), h("span.pip")),
  );
}

export const backs = (count) => Array.from({ length: count }, () => h("span.card.back"));

/** Small cards, side by side. */
export const cardRow = (cards) =>
  h(
    "span.card-row",
    cards.map((code) => card(code)),
  );
