// What to call a seat: so that no two at a table read alike, and no name reorders its sentence.

import { h } from "../page/dom.js";
import { language, t } from "../page/language.js";

// Bots have no names in the API. One for each seat tells them apart better than a number does.
const BOTS = ["Laima", "Pērkons", "Māra", "Ūsiņš", "Jumis"];
// The blocks that Unicode keeps for scripts written from right to left.
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** By a tournament's table, its entrants in seat order. Their bots go by the standings' names. */
export const entrantsAt = new Map();

export const botEntrantName = (entrant) => t("tournament.bot", { n: entrant.split("-")[1] });

/** `seat` null is the talon, which plays when all have passed. */
export function plainName({ id, seats }, seat) {
  if (seat === null) return t("talon");
  const { name, bot, player } = seats[seat];
  if (bot) return entrantsAt.get(id) ? botEntrantName(entrantsAt.get(id)[seat]) : BOTS[seat];
  return name ?? (player ? t("seat.number", { n: seat + 1 }) : t("seat.empty"));
}

/** The seat's number, if its name could be taken for another's. */
function suffix(scene, seat) {
  if (seat === null || !isTaken(scene.seats[seat])) return "";
  const look = (each) =>
    plainName(scene, each)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s\p{Cf}]|\(\d\)$/gu, "");
  const others = [null, ...scene.seats.map((each) => each.seat)].filter((each) => each !== seat);
  return others.some((other) => look(other) === look(seat)) ? `\u00a0(${seat + 1})` : "";
}

export const isTaken = ({ player, bot }) => Boolean(player || bot);

/** Text that keeps its direction to itself, as `<bdi>` does. */
export const isolated = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

/** A seat's name for a sentence. */
export const nameOf = (scene, seat) => isolated(plainName(scene, seat)) + suffix(scene, seat);

export const namesOf = (scene, seats) =>
  new Intl.ListFormat(language).format(seats.map((seat) => nameOf(scene, seat)));

/** A seat's name for a narrow place. A long name is cut short there, but never its number. */
export function nameTag(scene, seat) {
  const name = plainName(scene, seat);
  return h("span.who", h("bdi.name", { title: name }, name), suffix(scene, seat));
}
