"""Match points for the places at a table, and prizes for the places in a tournament."""

from collections.abc import Sequence

from zole.tournaments.terms import Scale

_BY_PLACE = {3: (6, 4, 2), 4: (6, 4, 2, 0), 5: (6, 4, 2, 1, 0)}
_FOUR_WAY_TIE = (2, 2, 2, 2)


def match_points(points: Sequence[int], scale: Scale | None = None) -> tuple[int, ...]:
    """By seat, from a table's final scores. Tied seats share their places, rounded down.

    >>> match_points([5, 5, -2, -8]), match_points([0, 0, 0, 0])
    ((5, 5, 2, 0), (2, 2, 2, 2))
    >>> match_points([5, 5, -2, -8], {"4": (8, 5, 3, 1)})
    (6, 6, 3, 1)
    """
    by_place = (scale or {}).get(str(len(points)), _BY_PLACE[len(points)])
    if by_place == _BY_PLACE[4] and len(set(points)) == 1:
        return _FOUR_WAY_TIE
    places = list(zip(sorted(points, reverse=True), by_place, strict=True))
    return tuple(
        sum(worth for score, worth in places if score == own) // points.count(own) for own in points
    )


def prize_chips(pool: int, percentages: Sequence[int]) -> list[int]:
    """Each place's prize, rounded down, so that the prizes never exceed the pool.

    >>> prize_chips(175, [50, 30])
    [87, 52]
    """
    return [pool * percentage // 100 for percentage in percentages]
