"""The score sheet as players keep it: a pure function of a table's events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from zole import events as e
from zole.instants import Instant
from zole.terms import Contract, Grade, Outcome, Pules, VoidReason
from zole_service.eventstore.envelope import Commit
from zole_service.features.results.statistics import Counts, add, counts_of_deal

LineKind: TypeAlias = Literal["deal", "voided", "pules"]

# The other events leave a sheet as it is, and are not even decoded.
_READ = frozenset(
    ("table_created", "deal_started", "deal_finished", "deal_voided", "pules_settled",
     "table_closed")
)  # fmt: skip


class Line(NamedTuple):
    """One line of a score sheet.

    `payments` and the running `totals` go by seat. `pules` are those open afterwards.
    """

    kind: LineKind
    seq: int
    at: Instant
    payments: tuple[int, ...]
    totals: tuple[int, ...]
    pules: Pules
    deal: int | None = None
    dealer: int | None = None
    contract: Contract | None = None
    declarer: int | None = None
    outcome: Outcome | None = None
    grade: Grade | None = None
    void_reason: VoidReason | None = None


class Debt(NamedTuple):
    debtor: int
    creditor: int
    points: int


@dataclass
class Tally:
    """All that the next line depends on. Its size does not grow with the sheet."""

    lines: int = 0
    dealer: int | None = None
    pules: Pules = field(default=Pules(0, ()))
    by_seat: list[Counts] = field(default_factory=list)
    counted_to: int = 0  # The last event that changed `by_seat`.

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(counts.get("points", 0) for counts in self.by_seat)

    def read(self, commit: Commit) -> Iterator[Line]:
        for seq, event in commit.events(_READ):
            if line := self.apply(event, seq, commit.head.at):
                yield line

    def apply(self, event: e.Event, seq: int, at: Instant) -> Line | None:
        """Take in the next event, and return the line that it writes, if any."""
        seats = range(len(self.by_seat))
        match event:
            case e.TableCreated():
                self.by_seat = [{} for _ in range(event.seats)]
                self.pules = Pules(0, (0,) * event.seats)
            case e.DealStarted():
                self.dealer = event.dealer
            case e.DealFinished():
                self.pules = event.pules
                self._count(seq, [counts_of_deal(event, seat) for seat in seats])
                return self._line("deal", seq, at, event.payments)._replace(
                    deal=event.deal,
                    dealer=self.dealer,
                    contract=event.contract,
                    declarer=event.declarer,
                    outcome=event.outcome,
                    grade=event.grade,
                )
            case e.DealVoided():
                line = self._line("voided", seq, at, (0,) * len(seats))
                return line._replace(deal=event.deal, dealer=self.dealer, void_reason=event.reason)
            case e.PulesSettled():
                self.pules = Pules(0, (0,) * len(seats))
                self._count(seq, [{"points": payment} for payment in event.payments])
                return self._line("pules", seq, at, event.payments)
            case e.TableClosed() if self.counted_to:
                self._count(seq, [{"tables": 1} for _ in seats])
        return None

    def _count(self, seq: int, by_seat: list[Counts]) -> None:
        self.by_seat = [add(*pair) for pair in zip(self.by_seat, by_seat, strict=True)]
        self.counted_to = seq

    def _line(self, kind: LineKind, seq: int, at: Instant, payments: tuple[int, ...]) -> Line:
        self.lines += 1
        return Line(kind, seq, at, payments, self.totals, self.pules)


def debts(scores: Sequence[int]) -> list[Debt]:
    """Payments that settle the scores, fewer than there are seats: the largest sums go first."""
    left, settled = list(scores), []
    while min(left) < 0 < max(left):
        debtor, creditor = left.index(min(left)), left.index(max(left))
        points = min(-left[debtor], left[creditor])
        left[debtor] += points
        left[creditor] -= points
        settled.append(Debt(debtor, creditor, points))
    return settled
