"""The exact search for lielais, zole and melnais: can the declarer take this much more?

It is a fail-soft null-window search, one call a trick. Hands are passed in the order of play,
and `declarer` is the declarer's place in that order.
"""

from itertools import pairwise

from zole_bots.kernels.bits import (
    BEATEN_BY,
    POINTS,
    SUIT,
    TRUMPS,
    count,
    first,
    following,
    points_in,
)
from zole_bots.kernels.compiling import Record, kernel
from zole_bots.kernels.ordering import next_lead, next_second, next_third, touching
from zole_bots.kernels.transpositions import key_of, recall, remember

_NO_LEAD = 31
_FAR = 1000
# Each rise in a card's points, with the cards that lie below it.
_POINT_STEPS = tuple(
    (higher - lower, sum(1 << card for card, points in enumerate(POINTS) if points < higher))
    for lower, higher in pairwise((0, 2, 3, 4, 10, 11))
)


@kernel
def search(
    memory: Record, a: int, b: int, c: int, declarer: int, need: int, bonus: int, forced: int
) -> int:
    """A bound on the declarer's take: from below if it is `need` or more, else from above.

    Each trick counts `bonus` on top of its points. Cards in `forced` must go to the first trick.
    """
    least, most = _sure_bounds(a, b, c, declarer, bonus)
    key, hint = 0, _NO_LEAD
    if least < need <= most and not forced:
        key = key_of(a, b, c, declarer, bonus)
        finding = recall(memory, key, least | most << 8 | hint << 16)
        least, most, hint = finding & 255, finding >> 8 & 255, finding >> 16
    if least >= need:
        return least
    if most < need:
        return most

    # Each player's `gain` is signed so that more is better, and 0 or more is success.
    leads, gain_a, best_lead = a & forced or a, -_FAR, _NO_LEAD
    while leads and gain_a < 0:
        x = hint if leads >> hint & 1 else next_lead(leads, b, c, declarer)
        seconds, gain_b = b & forced or following(b, SUIT[x]), -_FAR
        replies = c & forced or following(c, SUIT[x])
        while seconds and gain_b < 0:
            y = next_second(seconds, x, replies, declarer)
            ahead = BEATEN_BY[x] >> y & 1
            overtaking = BEATEN_BY[y if ahead else x]
            winning = overtaking if declarer == 2 or declarer == ahead else -1
            thirds, gain_c = replies, -_FAR
            while thirds and gain_c < 0:
                z = next_third(thirds, winning, declarer)
                winner = 2 if overtaking >> z & 1 else ahead
                take = POINTS[x] + POINTS[y] + POINTS[z] + bonus if winner == declarer else 0
                p, q, r = rotated(a ^ 1 << x, b ^ 1 << y, c ^ 1 << z, winner)
                place = declarer - winner + 3 * (declarer < winner)
                if p & p - 1:
                    take += search(memory, p, q, r, place, need - take, bonus, forced & 0)
                elif p and _last_winner(p, q, r) == place:
                    take += points_in(p | q | r) + bonus
                gain = take - need if declarer == 2 else need - 1 - take
                thirds, gain_c = _strike(thirds, z, a | b, gain, gain_c)
            gain = gain_c if declarer == 0 else -1 - gain_c
            seconds, gain_b = _strike(seconds, y, a | c, gain, gain_b)
        gain = gain_b if declarer == 2 else -1 - gain_b
        leads, gain_a = _strike(leads, x, b | c, gain, gain_a)
        best_lead = x if gain >= 0 else hint

    take = need + gain_a if declarer == 0 else need - 1 - gain_a
    least, most = (take, most) if take >= need else (least, take)
    if not forced:
        remember(memory, key, least | most << 8 | best_lead << 16)
    return take


@kernel
def rotated(a: int, b: int, c: int, leader: int) -> tuple[int, int, int]:
    if leader == 0:
        return a, b, c
    return (b, c, a) if leader == 1 else (c, a, b)


@kernel
def _last_winner(a: int, b: int, c: int) -> int:
    best: int = (a | b | c) & (TRUMPS | SUIT[first(a)])
    best &= -best
    return (best == b) + 2 * (best == c)


@kernel
def _sure_bounds(a: int, b: int, c: int, declarer: int, bonus: int) -> tuple[int, int]:
    """A trump above all of the other side's takes a trick for its own, whenever it is played."""
    own, left, right = rotated(a, b, c, declarer)
    theirs = left | right
    own_tops = own & TRUMPS & (theirs & -theirs) - 1
    their_tops = theirs & TRUMPS & (own & -own) - 1
    # Each of their trumps catches one weaker trump at the most: suppose the richest.
    exposed = own & TRUMPS ^ own_tops
    spared = max(0, count(exposed) - count(theirs & TRUMPS))
    won, lost = count(own_tops) + spared, max(count(their_tops & left), count(their_tops & right))
    # Everyone must give a card to those tricks.
    least = points_in(own_tops) + _poorest(exposed, spared) + bonus * won
    least += _poorest(left, won) + _poorest(right, won)
    most = points_in(own | theirs ^ their_tops) - _poorest(own, lost) + bonus * (count(own) - lost)
    return least, most


@kernel
def _poorest(cards: int, how_many: int) -> int:
    """The fewest points that so many of these cards can hold."""
    total = 0
    for step, cheaper in _POINT_STEPS:
        total += step * max(0, how_many - count(cards & cheaper))
    return total


@kernel
def _strike(cards: int, tried: int, others: int, gain: int, best: int) -> tuple[int, int]:
    """Strike off a card, and its equals. Touching cards differ by their points at the most."""
    cards ^= 1 << tried
    best = max(best, gain)
    if gain < 0:
        run = touching(tried, cards, others)
        while run:
            card = first(run)
            run &= run - 1
            bound = gain + abs(POINTS[card] - POINTS[tried])
            if bound < 0:
                cards ^= 1 << card
                best = max(best, bound)
    return cards, best
