"""Trying a player's options on imagined deals.

An option is a bid, a pair of cards to bury, or a card, according to the stage.
"""

import numba

from zole_bots.kernels.compiling import Array, array_of, entry_point
from zole_bots.kernels.deal import (
    DEAL,
    MAZAIS,
    bury,
    holding_with_talon,
    lead_rondo,
    margin,
    payment,
    payment_at,
    play,
)
from zole_bots.kernels.facts import describe_bid, describe_burial, describe_play
from zole_bots.kernels.instinct import play_out, rate, settle_contract
from zole_bots.kernels.network import NETWORK, THOUGHT
from zole_bots.kernels.solver import best_grade, best_points
from zole_bots.kernels.transpositions import MEMORY

BIDDING, BURYING, PLAYING = range(3)

_NUMBER, _NUMBERS, _TABLE = numba.int64, numba.int64[::1], numba.float64[:, ::1]


@entry_point(array_of(DEAL), numba.int32[::1])
def advance(deals: Array, cards: Array) -> None:
    """Play these cards, in order, in the first deal."""
    lead_rondo(deals[0])
    for card in cards:
        play(deals[0], card)


@entry_point(array_of(NETWORK), array_of(THOUGHT), array_of(DEAL), _NUMBER, _NUMBER)
def consider(networks: Array, thoughts: Array, deals: Array, stage: int, me: int) -> None:
    """Leave the network's options and ratings in the first thought."""
    thought, deal = thoughts[0], deals[0]
    if stage == BIDDING:
        describe_bid(thought, deal, me, deal.hands[me])
    elif stage == BURYING:
        describe_burial(thought, me, holding_with_talon(deal))
    else:
        describe_play(thought, deal)
    rate(networks, thought)


@entry_point(
    array_of(NETWORK),
    array_of(THOUGHT),
    array_of(DEAL),
    array_of(DEAL),
    _NUMBER,
    _NUMBER,
    _NUMBERS,
    numba.float64,
    _NUMBERS,
    _TABLE,
    _TABLE,
)
def play_options_out(
    networks: Array,
    thoughts: Array,
    scratch: Array,
    deals: Array,
    stage: int,
    me: int,
    options: Array,
    whim: float,
    lucks: Array,
    payments: Array,
    margins: Array,
) -> None:
    """Each option's payment and card points in each deal, when all go on from their own views."""
    thought, deal = thoughts[0], scratch[0]
    for row in range(len(deals)):
        for column in range(len(options)):
            scratch[0] = deals[row]
            if stage == BIDDING:
                settle_contract(networks, thought, deal, me, options[column], whim, lucks[row])
            elif stage == BURYING:
                bury(deal, options[column])
            else:
                play(deal, options[column])
            play_out(networks, thought, deal, me, whim, lucks[row])
            payments[row, column] = payment(deal, me)
            margins[row, column] = margin(deal, me)


@entry_point(array_of(MEMORY), array_of(DEAL), _NUMBERS, _TABLE)
def solve_cards(memories: Array, deals: Array, cards: Array, payments: Array) -> None:
    """What each card pays the player on turn in each deal, after best play with open hands."""
    grade = 3
    for row in range(len(deals)):
        deal = deals[row]
        for column in range(len(cards)):
            grade = best_grade(memories[0], deal, cards[column], grade)
            payments[row, column] = payment_at(deal, grade, deal.turn)


@entry_point(array_of(MEMORY), array_of(DEAL), _NUMBERS, numba.int64[:, ::1])
def appraise_cards(memories: Array, deals: Array, cards: Array, values: Array) -> None:
    """For each card in the first deal: the declarer's points and payment after best play."""
    deal = deals[0]
    grade, points = 3, 61
    for row in range(len(cards)):
        if deal.contract != MAZAIS:
            points = best_points(memories[0], deal, cards[row], points)
        grade = best_grade(memories[0], deal, cards[row], grade)
        values[row, 0], values[row, 1] = points, payment_at(deal, grade, deal.declarer)


@entry_point(array_of(DEAL))
def concession_payment(deals: Array) -> int:
    """What the declarer of the first deal collects by giving up the tricks that are left."""
    deal = deals[0]
    return (
        payment_at(deal, 1, deal.declarer)
        if deal.contract == MAZAIS
        else payment(deal, deal.declarer)
    )
