"""Who sits where: the lot, the sizes of the tables, and a round's seating."""

import hmac
from collections.abc import Iterable, Sequence
from itertools import islice

from zole.tournaments.terms import FEWEST_PLAYERS, SpareTables


def draw_lot(secret: str, entropy: str, entrants: Iterable[str]) -> tuple[str, ...]:
    """The entrants in the order of the lot, byte for byte (docs/contributors/events.md).

    Each ticket depends on the entrant's id and not on when they entered.
    """
    key, message = bytes.fromhex(secret), b"lot\0" + bytes.fromhex(entropy)
    return tuple(sorted(entrants, key=lambda e: hmac.digest(key, message + e.encode(), "sha256")))


def table_sizes(players: int, seats: int = 4, spare_tables: SpareTables = "three") -> list[int]:
    """How many sit at each table, table 1 first. The odd sizes come last, and are fewest.

    >>> table_sizes(14), table_sizes(14, spare_tables="five"), table_sizes(14, seats=3)
    ([4, 4, 3, 3], [4, 5, 5], [3, 3, 4, 4])
    """
    if players < FEWEST_PLAYERS:
        raise ValueError(f"{players} players cannot fill a table")
    spare_sizes = (4, 5) if seats == 3 else (3, 5) if spare_tables == "three" else (5, 3)
    return next(
        [seats] * (rest // seats) + [size] * spares
        for size in spare_sizes
        for spares in range(seats)
        if (rest := players - spares * size) >= 0 and rest % seats == 0
    )


def seat_in_order(ranked: Sequence[str], sizes: Iterable[int]) -> tuple[tuple[str, ...], ...]:
    """The best at table 1, the next at table 2, and so on. At each, the best takes seat 0."""
    waiting = iter(ranked)
    return tuple(tuple(islice(waiting, size)) for size in sizes)
