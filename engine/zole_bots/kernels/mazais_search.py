"""The exact search for mazais, with hands passed as in `point_search`."""

from zole_bots.kernels.bits import BEATEN_BY, SUIT, first, following, last
from zole_bots.kernels.compiling import Record, kernel
from zole_bots.kernels.ordering import touching
from zole_bots.kernels.point_search import rotated
from zole_bots.kernels.transpositions import key_of, recall, remember

# The point search asks questions 0 and 1.
_QUESTION = 2


@kernel
def escapes(memory: Record, a: int, b: int, c: int, declarer: int, forced: int) -> bool:
    """Whether the declarer can lose every trick that is left."""
    if not a:
        return True
    key = key_of(a, b, c, declarer, _QUESTION)
    known = -1 if forced else recall(memory, key, -1)
    if known >= 0:
        return known == 1

    # Each player tries cards until one gives the outcome that they want.
    leads, safe = a & forced or a, declarer != 0
    while leads and safe != (declarer == 0):
        x = last(leads)
        leads &= ~touching(x, leads, b | c)
        seconds, safe = b & forced or following(b, SUIT[x]), declarer != 1
        while seconds and safe != (declarer == 1):
            y = first(seconds)
            seconds &= ~touching(y, seconds, a | c)
            ahead = BEATEN_BY[x] >> y & 1
            thirds, safe = c & forced or following(c, SUIT[x]), declarer != 2
            while thirds and safe != (declarer == 2):
                z = first(thirds)
                thirds &= ~touching(z, thirds, a | b)
                winner = 2 if BEATEN_BY[y if ahead else x] >> z & 1 else ahead
                p, q, r = rotated(a ^ 1 << x, b ^ 1 << y, c ^ 1 << z, winner)
                place = declarer - winner + 3 * (declarer < winner)
                safe = winner != declarer and escapes(memory, p, q, r, place, forced & 0)
    if not forced:
        remember(memory, key, 1 if safe else 0)
    return safe
