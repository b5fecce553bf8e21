"""Which card the solver tries next. A good guess makes it quick; a bad one leaves it exact.

The weights were fitted by coordinate descent, to the fewest nodes on random deals.
"""

import numpy as np

from zole_bots.kernels.bits import (
    BEATEN_BY,
    POINTS,
    SUIT,
    TRUMP_COUNT,
    count,
    first,
    following,
    last,
)
from zole_bots.kernels.compiling import kernel

# What a card is worth for later tricks.
_POWER = np.array([14, 13, 12, 9, 9, 6, 5, 6, 4, 3, 4, 1, 1, 2] + [2, 2, 1, 0] * 3)

# By place in the trick, the declarer's place, and whether the trick looks lost or won: the weights
# of that outlook itself, the card's points, its power, its being a trump, and its suit's length.
_WEIGHTS = np.array(
    [
        [
            [[0, 0, 6, -40, 6], [80, 4, 1, 0, 0]],
            [[0, -2, -2, 0, 0], [-16, 5, -4, 0, 6]],
            [[0, -3, -8, -16, 0], [-16, 4, -2, -16, -6]],
        ],
        [
            [[0, -4, -2, 0, 0], [160, 3, -4, -16, 0]],
            [[0, -4, -4, 16, 0], [160, 4, -2, 0, 0]],
            [[0, -4, -4, 16, 0], [160, 4, -4, -16, 0]],
        ],
        [
            [[0, -4, -4, 0, 0], [160, 4, -4, 0, -6]],
            [[0, -4, -4, 0, -6], [160, 6, -4, 0, 0]],
            [[0, -4, -4, 0, 0], [160, 3, -2, 0, 0]],
        ],
    ]
)
# By the declarer's place: the weight of each reply that a lead leaves the second and the third.
_REPLIES = np.array([[-16, -19], [-16, 12], [-6, -16]])


@kernel
def next_lead(cards: int, second: int, third: int, declarer: int) -> int:
    choice, top, left = 0, -10_000, cards
    while left:
        card = first(left)
        left &= left - 1
        seconds, thirds = following(second, SUIT[card]), following(third, SUIT[card])
        if declarer == 0:
            wins = not (seconds | thirds) & BEATEN_BY[card]
        else:
            theirs, ours = (seconds, thirds) if declarer == 1 else (thirds, seconds)
            threat = theirs & BEATEN_BY[card]
            wins = not threat or ours & BEATEN_BY[first(threat)] != 0
        score = _promise(card, cards, 0, declarer, 1 if wins else 0)
        score += _REPLIES[declarer, 0] * count(seconds) + _REPLIES[declarer, 1] * count(thirds)
        if score > top:
            choice, top = card, score
    return choice


@kernel
def next_second(cards: int, lead: int, thirds: int, declarer: int) -> int:
    choice, top, left = first(cards), -10_000, cards if cards & cards - 1 else 0
    while left:
        card = first(left)
        left &= left - 1
        overtakes = BEATEN_BY[lead] >> card & 1 != 0
        beatable = thirds & BEATEN_BY[card if overtakes else lead] != 0
        if declarer == 0:
            wins = overtakes or beatable
        else:
            wins = (overtakes or declarer == 2) and not beatable
        score = _promise(card, cards, 1, declarer, 1 if wins else 0)
        if score > top:
            choice, top = card, score
    return choice


@kernel
def next_third(cards: int, winning: int, declarer: int) -> int:
    """`winning` holds the cards with which the trick goes to this player's side."""
    choice, top, left = first(cards), -10_000, cards if cards & cards - 1 else 0
    while left:
        card = first(left)
        left &= left - 1
        score = _promise(card, cards, 2, declarer, winning >> card & 1)
        if score > top:
            choice, top = card, score
    return choice


@kernel
def _promise(card: int, cards: int, place: int, declarer: int, wins: int) -> int:
    weights = _WEIGHTS[place, declarer, wins]
    score = weights[0] + weights[1] * POINTS[card] + weights[2] * _POWER[card]
    score += weights[3] * (card < TRUMP_COUNT) + weights[4] * count(cards & SUIT[card])
    return int(score)


@kernel
def touching(card: int, cards: int, others: int) -> int:
    """Those of `cards` in the card's suit that no card of `others` separates from it."""
    weaker = others & -(1 << card)
    stronger = others & (1 << card) - 1
    above = -(2 << last(stronger)) if stronger else -1
    run: int = cards & SUIT[card] & (weaker & -weaker) - 1 & above
    return run
