// A view shows a finished trick only as history: the next trick, or the next deal, has begun.
// So that people can follow, each finished trick is shown for a moment before the newest view.

const HOLD_MS = 1500;
const SHORTEST_HOLD_MS = 500;
// Bots with no delay outrun any reader, so only this many tricks wait to be shown.
const MOST_WAITING = 9;

export class Pacing {
  #latest = null;
  #held = [];
  #timer = null;
  #onScene;

  constructor(onScene) {
    this.#onScene = onScene;
  }

  /** Only the cards are held back. Who is away, and their way back, are always the newest. */
  get scene() {
    const [held, latest] = [this.#held[0], this.#latest];
    if (!held) return latest;
    return {
      ...held,
      seats: latest.seats.map((each) => ({ ...each, score: held.seats[each.seat].score })),
      legal_actions: latest.legal_actions.filter(({ type }) => type === "resume"),
    };
  }

  show(view) {
    if (this.#latest) this.#held.push(...finishedTricks(this.#latest, view));
    this.#held.splice(1, Math.max(0, this.#held.length - MOST_WAITING));
    this.#latest = view;
    this.#present();
  }

  /** Forgets what was shown, for when the history that it came from is gone. */
  reset() {
    clearTimeout(this.#timer);
    [this.#latest, this.#held, this.#timer] = [null, [], null];
  }

  #present() {
    if (this.#held.length > 0 && this.#timer === null) {
      this.#timer = setTimeout(() => {
        this.#held.shift();
        this.#timer = null;
        this.#present();
      }, holdMs(this.#latest));
    }
    this.#onScene();
  }
}

/** The hold is on the next player's clock, so a fast table gets a shorter one. */
function holdMs({ rules }) {
  return Math.max(SHORTEST_HOLD_MS, Math.min(HOLD_MS, (rules.turn_seconds ?? Infinity) * 150));
}

function finishedTricks(before, after) {
  const { deal, last_result: result } = after;
  const seen = (number) => (before.deal?.number === number ? before.deal.tricks.length : 0);
  const scenes = [];
  if (result && result.deal !== before.last_result?.deal) {
    const dealt = result.hands[after.you];
    const talon = result.buried && result.declarer === after.you ? result.talon : [];
    const kept = dealt && [...dealt, ...talon].filter((card) => !result.buried?.includes(card));
    const ended = { ...result, number: result.deal, phase: "playing", looked: [] };
    // The scores and pules are still those from before the result.
    const table = { ...before, you: after.you, status: "playing" };
    scenes.push(...tricksOf(table, { ...ended, hands: null }, kept, seen(result.deal)));
  }
  if (deal) {
    const own = deal.tricks.concat({ cards: deal.trick }).flatMap(({ cards }) => cards);
    const played = own.filter(({ seat }) => seat === after.you).map(({ card }) => card);
    scenes.push(
      ...tricksOf(after, deal, deal.hand && [...deal.hand, ...played], seen(deal.number)),
    );
  }
  return scenes;
}

function tricksOf(table, deal, firstHand, from) {
  return deal.tricks.slice(from).map((taken, index) => {
    const tricks = deal.tricks.slice(0, from + index + 1);
    const gone = tricks.flatMap(({ cards }) => cards.map(({ card }) => card));
    const hand = firstHand?.filter((card) => !gone.includes(card)) ?? null;
    return {
      ...table,
      turn: null,
      deal: { ...deal, hand, tricks, trick: taken.cards, taken },
    };
  });
}
