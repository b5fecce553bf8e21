// The cards that follow from a deal's seed and its pool of entropy.

import { hmac, utf8 } from "./primitives.mjs";

const PACK = "QC QS QH QD JC JS JH JD AD TD KD 9D 8D 7D AC TC KC 9C AS TS KS 9S AH TH KH 9H".split(" ");

async function* randomBytes({ seed, pool }, purpose) {
  for (let i = 0; ; i++) {
    const counter = Uint8Array.of(i >>> 24, i >>> 16, i >>> 8, i);
    yield* await hmac(seed, utf8(`${purpose}\0`), pool, counter);
  }
}

async function below(n, stream) {
  for (;;) {
    const byte = (await stream.next()).value;
    if (byte < 256 - (256 % n)) return byte % n;
  }
}

async function shuffle(stream) {
  const cards = [...PACK];
  for (let last = 25; last >= 1; last--) {
    const other = await below(last + 1, stream);
    [cards[last], cards[other]] = [cards[other], cards[last]];
  }
  return cards;
}

export const automaticCut = async (source) => 1 + (await below(25, randomBytes(source, "cut")));

export async function deal(source, position) {
  const pack = await shuffle(randomBytes(source, "shuffle"));
  const cards = [...pack.slice(position), ...pack.slice(0, position)];
  const hands = [0, 4, 8].map((at) => {
    const held = [...cards.slice(at, at + 4), ...cards.slice(at + 12, at + 16)];
    return PACK.filter((card) => held.includes(card));
  });
  return { hands, talon: cards.slice(24) };
}

export async function draw(source, seats) {
  const rank = (card) => (PACK.indexOf(card) < 14 ? PACK.indexOf(card) : 14 + "ATK9".indexOf(card[0]));
  const stream = randomBytes(source, "draw");
  const rounds = [];
  let drawing = [...Array(seats).keys()];
  while (drawing.length > 1) {
    const pack = await shuffle(stream);
    const round = drawing.map((seat, place) => ({ seat, card: pack[place] }));
    const best = Math.min(...round.map(({ card }) => rank(card)));
    drawing = round.filter(({ card }) => rank(card) === best).map(({ seat }) => seat);
    rounds.push(round);
  }
  return { dealer: drawing[0], rounds };
}
