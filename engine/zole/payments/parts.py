"""`Part`: one named reason for points to change hands."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from zole.terms import Grade

Payments: TypeAlias = tuple[int, ...]
PartKind: TypeAlias = Literal[
    "concession",
    "contract",
    "galds",
    "galdins",
    "all_tied",
    "rondo_owed",
    "rondo_loss",
    "rondo_share",
    "pule_written",
    "pule_received",
    "own_pule_taken",
    "common_pule_taken",
    "personal_pule_taken",
    "pule_settled",
    "pules_lapsed",
]
Basis: TypeAlias = Literal[Grade, "31_or_more", "tricks", "points", "tie"]


class Part(NamedTuple):
    """One line in the explanation of a payment. docs/clients/rules.md explains each kind.

    `payments` are points by seat, and are all zero for a part that only tells what happened.
    `seats` are those whom the part is about, `rate` is its price, `basis` is what decided the
    price or the winner, and `pules` is how many pules it concerns.
    """

    kind: PartKind
    payments: Payments
    seats: tuple[int, ...] = ()
    rate: int | None = None
    basis: Basis | None = None
    pules: int | None = None


def total(parts: Iterable[Part], seats: int) -> Payments:
    """What the parts come to, by seat."""
    return tuple(map(sum, zip((0,) * seats, *(part.payments for part in parts), strict=True)))


def collect(collectors: Collection[int], rate: int, seats: int) -> Payments:
    """Every other seat pays the rate to each collector."""
    gain, cost = rate * (seats - len(collectors)), rate * len(collectors)
    return tuple(gain if seat in collectors else -cost for seat in range(seats))


def by_seat(amounts: Mapping[int, int], seats: int) -> Payments:
    """These seats' amounts, and zero for the others."""
    return tuple(amounts.get(seat, 0) for seat in range(seats))
