// An event in a sentence: for screen readers, for notices, and for the replay's list of moves.

import { hasText, t } from "../page/language.js";
import { cardName, cardNames } from "./cards.js";
import { nameOf } from "./names.js";
import { headline } from "./result.js";

const plain = () => ({});
const withReason = ({ reason }) => ({ reason: t(`reason.${reason}`) });

// For each event that is told: what its text needs, besides the name of its seat.
const VALUES = {
  table_created: plain,
  // Someone else may have the seat by now.
  player_seated: ({ player }, scene) => {
    const now = scene.seats.find((each) => each.player === player);
    return { name: now ? nameOf(scene, now.seat) : t("seat.former") };
  },
  bot_seated: plain,
  seat_vacated: ({ seat }) => ({ n: seat + 1 }),
  deal_started: ({ deal, dealer }, scene) => ({ n: deal, name: nameOf(scene, dealer) }),
  reveal_missed: ({ deal }) => ({ n: deal }),
  pack_cut: ({ position }) => ({ n: position }),
  cards_dealt: plain,
  player_looked: plain,
  bid_made: ({ contract }) => ({ bid: t(`contract.${contract}`) }),
  contract_set: ({ contract }) => ({ contract: t(`contract.${contract}`) }),
  talon_taken: plain,
  cards_buried: plain,
  card_played: ({ card }) => ({ card: cardName(card) }),
  trick_taken: ({ winner }, scene) => ({ name: nameOf(scene, winner) }),
  deal_conceded: plain,
  deal_finished: (result, scene) => ({ headline: headline(scene, result) }),
  deal_voided: ({ reason, operator_reason }) => withReason({ reason: operator_reason ?? reason }),
  turn_timed_out: plain,
  turn_extended: plain,
  seat_went_away: plain,
  seat_returned: plain,
  player_left: plain,
  table_paused: withReason,
  table_resumed: plain,
  top_up_requested: ({ chips }) => ({ n: chips }),
  seat_topped_up: ({ chips }) => ({ n: chips }),
  pules_settled: plain,
  table_closed: ({ reason }, scene) => ({ reason: whyClosed(scene, reason) }),
};

/** To the service a seat that was left is away for good. A person would not call that being away. */
export function whyClosed({ seats }, reason) {
  const absent = seats.filter(({ player, away, left }) => player && (away || left));
  const isForAbsence = ["all_away", "away_too_long"].includes(reason);
  if (!isForAbsence || !absent.some(({ left }) => left)) return t(`closed.${reason}`);
  return t(absent.every(({ left }) => left) ? "closed.player_left" : "closed.left_or_away");
}

/** The service moves for bots and absent players. If their turn times out, it was itself late. */
export function isServicesTurn({ seats, deal, result }, seat) {
  const { bot, away, left } = seats[seat];
  // Between deals, the turn to top up is the player's even while they are away.
  return Boolean(bot || ((away || left) && deal && !result));
}

export const isTold = (type) => Object.hasOwn(VALUES, type);

/**
 * Null for bookkeeping, and for any event that is newer than this page. The caller sets `isDelay`
 * on a timeout of the service's own turn.
 */
export function narrate({ type, data, isDelay }, scene) {
  if (!isTold(type)) return null;
  if (type === "contract_set" && data.declarer === null && hasText(`aim.${data.contract}`)) {
    return t("event.all_passed", { aim: t(`aim.${data.contract}`) });
  }
  const name = "seat" in data ? nameOf(scene, data.seat) : null;
  if (isDelay) return t("event.delayed", { name });
  return t(`event.${type}`, { name, ...VALUES[type](data, scene) });
}

/** The cards that an event shows to the reader alone, in a sentence. */
export function narrateOwnCards({ type, data }) {
  if (data.hand) return t("event.your_hand", { cards: cardNames(data.hand) });
  if (type === "talon_taken" && data.cards) return `${t("talon")}: ${cardNames(data.cards)}`;
  return null;
}
