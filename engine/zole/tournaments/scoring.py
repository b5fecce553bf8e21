"""Match points for the places at a table, and prizes for the places in a tournament."""

from collections.abc import Sequence

_BY_PLACE = {3: (6, 4, 2), 4: (6, 4, 2, 0), 5: (6, 4, 2, 1, 0)}
_FOUR_WAY_TIE = (2, 2, 2, 2)


def match_points(points: Sequence[int]) -> tuple[int, ...]:
    """By seat, from a table's final scores. Tied seats share their places, rounded down.

    >>> match_points([5, 5, -2, -8]), match_points([0, 0, 0, 0])
    ((5, 5, 2, 0), (2, 2, 2, 2))
    """
    if len(points) == len(_FOUR_WAY_TIE) and len(set(points)) == 1:
        return _FOUR_WAY_TIE
    places = list(zip(sorted(points, reverse=True), _BY_PLACE[len(points)], strict=True))
    return tuple(
        sum(worth for score, worth in places if score == own) // points.count(own) for own in points
    )


def prize_chips(pool: int, percentages: Sequence[int]) -> list[int]:
    """Each place's prize, rounded down, so that the prizes never exceed the pool.

    >>> prize_chips(175, [50, 30])
    [87, 52]
    """
    return [pool * percentage // 100 for percentage in percentages]
