const PACK = "QC QS QH QD JC JS JH JD AD TD KD 9D 8D 7D AC TC KC 9C AS TS KS 9S AH TH KH 9H".split(" ");

const suitOf = (card) => ("QJ".includes(card[0]) ? "D" : card[1]);

function legalCards(hand, trick) {
  const following = trick.length ? hand.filter((card) => suitOf(card) === suitOf(trick[0].card)) : [];
  return following.length ? following : hand;
}

function winnerOf(trick) {
  const contenders = trick.filter(({ card }) => ["D", suitOf(trick[0].card)].includes(suitOf(card)));
  return contenders.sort((a, b) => PACK.indexOf(a.card) - PACK.indexOf(b.card))[0].seat;
}

module.exports = { PACK, legalCards, winnerOf };
