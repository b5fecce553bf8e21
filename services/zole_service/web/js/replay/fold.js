// A history's events, folded into the shape of a view. Outcomes are events, so no rule is needed.

import { sorted } from "../felt/cards.js";

const without = (cards, gone) => cards && cards.filter((card) => !gone.includes(card));

function pay(table, payments) {
  for (const seat of table.seats) seat.score += payments[seat.seat];
}

// Each gets the table, and the event's data together with its sealed part where that is open.
const CHANGES = {
  table_created(table, { seats, rules }) {
    table.rules = rules;
    table.seats = Array.from({ length: seats }, (_, seat) => ({ seat, score: 0 }));
    table.pules = { common: 0, personal: Array(seats).fill(0) };
  },
  player_seated: ({ seats }, { seat, player }) => (seats[seat].player = player),
  bot_seated: ({ seats }, { seat, level }) => (seats[seat].bot = level),
  seat_vacated: ({ seats }, { seat }) => Object.assign(seats[seat], { player: null, bot: null }),
  seat_went_away: ({ seats }, { seat }) => (seats[seat].away = true),
  seat_returned: ({ seats }, { seat }) => (seats[seat].away = false),
  player_left: ({ seats }, { seat }) => (seats[seat].left = true),
  turn_started: (table, turn) => (table.turn = turn),
  deal_started(table, { deal: number, dealer, players }) {
    const lists = { hands: [], seen: [], looked: [], bids: [], tricks: [], trick: [] };
    table.deal = { number, dealer, players, phase: "cutting", ...lists };
    table.turn = table.result = null;
  },
  cards_dealt({ deal }, { players, hands, talon, face_down }) {
    players.forEach((seat, index) => (deal.hands[seat] = hands?.[index]));
    Object.assign(deal, { phase: "bidding", talon, seen: face_down ? [] : [...players] });
  },
  player_looked({ deal }, { seat }) {
    deal.looked.push(seat);
    deal.seen.push(seat);
  },
  hand_shown: ({ deal }, { seat }) => deal.seen.push(seat),
  bid_made: ({ deal }, bid) => deal.bids.push(bid),
  contract_set: ({ deal }, contract) => Object.assign(deal, contract, { phase: "playing" }),
  talon_taken({ deal }, { seat, cards }) {
    deal.hands[seat] &&= sorted([...deal.hands[seat], ...cards]);
    Object.assign(deal, { phase: "burying", talonTakenBy: seat });
  },
  cards_buried({ deal }, { seat, cards }) {
    deal.hands[seat] = without(deal.hands[seat], cards);
    Object.assign(deal, { phase: "playing", buried: cards });
  },
  card_played({ deal }, { seat, card }) {
    deal.trick = [...(deal.taken ? [] : deal.trick), { seat, card }];
    deal.taken = null;
    if (seat !== null) deal.hands[seat] = without(deal.hands[seat], [card]);
  },
  trick_taken(table, { winner }) {
    table.deal.taken = { cards: table.deal.trick, winner };
    table.deal.tricks.push(table.deal.taken);
    table.turn = null;
  },
  deal_conceded: ({ deal }) => (deal.conceded = true),
  deal_finished(table, finished) {
    const result = { ...finished, dealer: table.deal.dealer, conceded: table.deal.conceded };
    pay(table, result.payments);
    Object.assign(table, { result, pules: result.pules, turn: null });
  },
  deal_voided: (table) => (table.turn = null),
  pules_settled(table, { payments }) {
    pay(table, payments);
    const pules = { common: 0, personal: payments.map(() => 0) };
    Object.assign(table, { deal: null, result: null, pules, settled: payments });
  },
  table_closed: (table) => Object.assign(table, { deal: null, result: null, turn: null }),
};

export const emptyTable = () => ({ seats: [], deal: null, turn: null, result: null });

/** Changes `table` in place. Events that are not listed change nothing that is drawn. */
export function fold(table, { type, data, secret }) {
  if (Object.hasOwn(CHANGES, type)) CHANGES[type](table, { ...data, ...secret });
}

/** Only what `seat` had seen by then. */
export function throughEyesOf(table, seat) {
  if (!table.deal) return { ...table, you: seat };
  const { hands, talon, buried, ...open } = table.deal;
  const tookTalon = open.talonTakenBy === seat;
  const deal = {
    ...open,
    hands: hands.map((hand, owner) => (owner === seat && open.seen.includes(seat) ? hand : null)),
    talon: tookTalon ? talon : null,
    buried: tookTalon ? buried : null,
  };
  return { ...table, you: seat, deal };
}
