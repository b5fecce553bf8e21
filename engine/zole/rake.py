"""The house's share of what is won at a staked table. It is fixed when the table is made."""

from typing import NamedTuple

from zole.records import Json

WHOLE = 10_000  # In basis points, which are hundredths of a percent.


class Rake(NamedTuple):
    """A share of each seat's net win at the close, rounded down, and at most `cap` chips a seat.

    >>> [Rake(basis_points=250, cap=20).of(won) for won in (-400, 39, 40, 799, 5000)]
    [0, 0, 1, 19, 20]
    """

    basis_points: int
    cap: int | None = None

    def of(self, won: int) -> int:
        chips = max(won, 0) * self.basis_points // WHOLE
        return chips if self.cap is None else min(chips, self.cap)

    def shown(self) -> Json:
        return {"percent": self.basis_points / 100, "cap": self.cap}
