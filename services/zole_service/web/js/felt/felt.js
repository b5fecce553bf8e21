// The table itself, for the live game and the replay alike.
//
// A scene is a view, with two additions: `deal.hands` (by seat, the hands that lie open) and
// `deal.taken` (set while `deal.trick` is a finished trick that still lies on the table).

import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { backs, card, cardName } from "./cards.js";
import { nameOf } from "./names.js";
import { seatPlate } from "./seat.js";

// Clockwise from the reader, who sits at the bottom.
const PLACES = {
  3: ["south", "north-west", "north-east"],
  4: ["south", "west", "north", "east"],
  5: ["south", "west", "north-west", "north-east", "east"],
};

/** `middle` replaces the trick, `cover` lies over everything, `clock` goes to the seat on turn. */
export function felt(scene, { middle, cover, clock } = {}) {
  const count = scene.seats.length;
  const placeOf = (seat) => {
    // A dealer who sits out leaves room for the talon's cards.
    if (seat === null) return count > 3 ? placeOf(scene.deal.dealer) : "talon";
    return PLACES[count][(seat - (scene.you ?? 0) + count) % count];
  };
  return h(
    "div.board",
    h(
      "section.felt",
      { class: `seats-${count}`, "aria-label": t("felt") },
      h("div.cloth", h("span.star")),
      scene.seats.map(({ seat }) => seatPlate(scene, seat, placeOf(seat), clock)),
      h("div.middle", !cover && (middle || (scene.deal && trick(scene, placeOf)))),
    ),
    cover && h("div.cover", cover),
  );
}

function trick(scene, placeOf) {
  const { trick: cards, taken, phase } = scene.deal;
  if (phase === "bidding") {
    return h("div.talon-pile", h("div", backs(2)), h("span", t("talon")));
  }
  const played = cards.map(({ seat, card: code }) =>
    h(
      "div.played",
      { key: code, class: [placeOf(seat), taken?.winner === seat && "winning"] },
      card(code, { "aria-label": `${nameOf(scene, seat)}: ${cardName(code)}` }),
      seat === null && h("span.tag", { "aria-hidden": true }, t("talon")),
    ),
  );
  return h(
    "div.trick",
    { role: "group", "aria-label": t("trick"), class: taken && "taken" },
    played,
  );
}
