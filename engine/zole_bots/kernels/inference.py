"""Imagining the unseen cards, and judging how well each guess explains what the others did."""

import numba
import numpy as np

from zole_bots.kernels.bits import count, first
from zole_bots.kernels.chance import draw, uniform
from zole_bots.kernels.compiling import Array, Record, array_of, entry_point, kernel
from zole_bots.kernels.deal import DEAL, LIELAIS, play, playable, set_burial
from zole_bots.kernels.facts import describe_bid, describe_burial, describe_play
from zole_bots.kernels.instinct import rate
from zole_bots.kernels.network import NETWORK, THOUGHT

#: In place of a bid that has not been made, or that says nothing of the hand.
SILENT = -1

#: What one player knows of the deal so far.
EVIDENCE = np.dtype(
    [
        ("me", "i4"),
        ("bids", "i4", 3),  # each player's, or SILENT
        ("play_count", "i4"),
        ("plays", "i4", 24),
        ("unseen", "i4"),
        ("others", "i4", 2),
        ("voids", "i4", 3),
        ("lacking", "i4"),  # how many unseen cards the first of the others holds
        # Each way to keep unseen cards out of both hands, and a running count of the deals with it.
        ("aside_count", "i4"),
        ("asides", "i4", 153),
        ("deals_up_to", "f8", 153),
    ]
)

# People stray from the network's choice by about this many points, and in slips by four times it.
_BID_SPREAD, _BID_SLIPS = 0.6, 0.2
_BURIAL_SPREAD = 0.2
_PLAY_SPREAD, _PLAY_SLIPS = 0.1, 0.5
# No move rules a layout out.
_ANYTHING = 1e-4


@entry_point(
    array_of(NETWORK),
    array_of(THOUGHT),
    array_of(EVIDENCE),
    array_of(DEAL),
    numba.uint64[::1],
    array_of(DEAL),
    numba.float64[::1],
)
def imagine(
    networks: Array,
    thoughts: Array,
    evidences: Array,
    start: Array,
    dice: Array,
    deals: Array,
    weights: Array,
) -> None:
    """Fill `deals` with guesses at the present position, and `weights` with their likelihoods.

    `start` is the deal before its first card, holding only the cards whose place is known.
    """
    thought, evidence = thoughts[0], evidences[0]
    for index in range(len(deals)):
        deals[index] = start[0]
        deal = deals[index]
        aside = _deal_unseen(deal, evidence, dice)
        weight = 1.0
        if deal.contract == LIELAIS and deal.declarer != evidence.me:
            weight = _guess_burial(networks, thought, deal, evidence, aside, dice)
        weight *= _bidding_likelihood(networks, thought, deal, evidence, dice)
        weights[index] = weight * _replay(networks, thought, deal, evidence)


@kernel
def _deal_unseen(deal: Record, evidence: Record, dice: Array) -> int:
    """Deal so that all layouts that fit the voids are equally likely. Returns what is left over."""
    roll, way = uniform(dice) * evidence.deals_up_to[evidence.aside_count - 1], 0
    while evidence.deals_up_to[way] <= roll:
        way += 1
    aside: int = evidence.asides[way]
    cards = evidence.unseen & ~aside
    one, other = evidence.others[0], evidence.others[1]
    held = cards & evidence.voids[other]
    held |= draw(dice, cards & ~held & ~evidence.voids[one], evidence.lacking - count(held))
    deal.hands[one] |= held
    deal.hands[other] |= cards & ~held

    left = aside
    if count(aside) == 2:
        deal.talon[0] = first(draw(dice, aside, 1))
        left &= ~(1 << deal.talon[0])
    if left:
        deal.talon[1] = first(left)
    return aside


@kernel
def _guess_burial(
    networks: Array, thought: Record, deal: Record, evidence: Record, aside: int, dice: Array
) -> float:
    """Choose again which two of the declarer's ten were buried, as a declarer would have.

    Few random burials are sensible, so weighing them as they fall would waste most guesses.
    Returns the mean likelihood of the burials that fit the play.
    """
    holding = deal.hands[deal.declarer] | aside
    describe_burial(thought, deal.declarer, holding)
    rate(networks, thought)
    _to_odds(thought, _BURIAL_SPREAD)
    unplayed = holding & evidence.unseen
    certain = unplayed & evidence.voids[deal.declarer]
    total, fitting, ways, chosen = 0.0, 0.0, 0, aside
    for one in range(10):
        for other in range(one):
            pair = 1 << thought.options[one] | 1 << thought.options[other]
            odds = thought.ratings[one] * thought.ratings[other] + 1e-5
            total += odds
            if not (pair & ~unplayed or certain & ~pair):
                fitting += odds
                ways += 1
                if uniform(dice) * fitting < odds:
                    chosen = pair
    set_burial(deal, holding, chosen)
    return fitting / total / ways


@kernel
def _bidding_likelihood(
    networks: Array, thought: Record, deal: Record, evidence: Record, dice: Array
) -> float:
    likelihood = 1.0
    for player in range(3):
        bid = evidence.bids[player]
        if player != evidence.me and bid != SILENT:
            hand = deal.hands[player]
            if bid == LIELAIS:
                hand = draw(dice, hand | deal.buried, 8)
            describe_bid(thought, deal, player, hand)
            rate(networks, thought)
            likelihood *= _chance_of(thought, bid, _BID_SPREAD, _BID_SLIPS)
    return likelihood


@kernel
def _replay(networks: Array, thought: Record, deal: Record, evidence: Record) -> float:
    """Play the cards that were played, and return how likely the others were to choose them."""
    likelihood = 1.0
    for index in range(evidence.play_count):
        card = evidence.plays[index]
        if deal.turn != evidence.me and count(playable(deal)) > 1:
            describe_play(thought, deal)
            rate(networks, thought)
            likelihood *= _chance_of(thought, card, _PLAY_SPREAD, _PLAY_SLIPS)
        play(deal, card)
    return likelihood


@kernel
def _chance_of(thought: Record, option: int, spread: float, slips: float) -> float:
    _to_odds(thought, 4 * spread)
    careful = careless = own_careful = own_careless = 0.0
    for index in range(thought.option_count):
        odds = float(thought.ratings[index])
        careless += odds
        careful += odds**4
        if thought.options[index] == option:
            own_careful, own_careless = odds**4, odds
    return (1 - slips) * own_careful / careful + slips * own_careless / careless + _ANYTHING


@kernel
def _to_odds(thought: Record, spread: float) -> None:
    """Replace each rating by the odds of its option against the favourite."""
    top = -1e9
    for index in range(thought.option_count):
        top = max(top, thought.ratings[index])
    for index in range(thought.option_count):
        thought.ratings[index] = np.exp((thought.ratings[index] - top) / spread)
