"""Who paid whom at the tables, and which players seem to lose to another on purpose.

A weak player loses to everyone alike. Someone who dumps chips plays one way with their friend at
the table and another way without, or worse than anyone who is trying. Only deals' results are
read, so no solver is needed. A defender's bad cards do need one: see `collusion.py`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from zole.events import DealFinished
from zole_bots.collusion import FALSE_ALARM_RATE
from zole_bots.intervals import Mean

#: A pair is tested, and a comparison is trusted, from this many deals.
LEAST_DEALS = 8


class Payment(NamedTuple):
    payer: int
    payee: int
    chips: int


def payments_between_seats(won: Sequence[int]) -> Iterator[Payment]:
    """Split what each loser paid among the winners, in proportion. Every seat's sum is exact.

    >>> [tuple(each) for each in payments_between_seats([-16, 8, 8])]
    [(0, 1, 8), (0, 2, 8)]
    """
    owed = {seat: chips for seat, chips in enumerate(won) if chips > 0}
    for payer, chips in enumerate(won):
        to_pay, all_owed = -chips, sum(owed.values())
        for payee, due in owed.items():
            if to_pay > 0 and due:
                share = to_pay * due // all_owed
                to_pay, all_owed, owed[payee] = to_pay - share, all_owed - due, due - share
                yield Payment(payer, payee, share)


class _Sign(NamedTuple):
    """One way of giving chips away, as a number for each deal, and the scale of that number."""

    usual: float  # Stands in for the giver's other deals, if they have too few.
    worst_honest: float  # More than this is not excused by doing the same to everyone.
    harmless: float  # Styles interact a little. Over enough deals even that would be significant.
    least_deviation: float  # So that a short, even record is not taken for certainty.
    words: Callable[[Mean], str]
    figure: str  # The format of a mean.


_CONCEDING = _Sign(
    0.2, 0.35, 0.05, 0.35,
    lambda own: f"conceded {own.total:.0f} of their {own.count} deals together",
    "{:.0%} of deals",
)  # fmt: skip
_LOSING = _Sign(
    1.5, 4.0, 0.2, 2.0,
    lambda own: f"lost {own.value:.1f} points a deal on own bids, in {own.count} deals together",
    "{:.1f}",
)  # fmt: skip


class Finding(NamedTuple):
    """The giver seems to lose to the receiver on purpose. `reason` says what the giver did."""

    giver: str
    receiver: str
    reason: str


class _Record:
    """Every player's deals, measured for one sign."""

    def __init__(self, sign: _Sign) -> None:
        self._sign = sign
        self._deals: dict[str, list[tuple[float, Sequence[str]]]] = defaultdict(list)
        self._given: dict[str, Mean] = defaultdict(Mean)
        self._received: dict[str, Mean] = defaultdict(Mean)
        self._pairs: dict[str, dict[str, Mean]] = defaultdict(lambda: defaultdict(Mean))

    def add(self, giver: str, value: float, receivers: Sequence[str]) -> None:
        self._deals[giver].append((value, receivers))
        self._given[giver].add(value)
        for receiver in receivers:
            self._received[receiver].add(value)
            self._pairs[giver][receiver].add(value)

    def tests(self) -> int:
        return sum(own.count >= LEAST_DEALS for to in self._pairs.values() for own in to.values())

    def findings(self, threshold: float) -> Iterator[Finding]:
        for giver, to in self._pairs.items():
            named = [each for each, own in to.items() if self._score(giver, each, own) > threshold]
            favourite = max(named, key=lambda each: to[each].total, default="")
            for receiver in named:
                if not self._is_bystander(giver, receiver, favourite, threshold):
                    yield Finding(giver, receiver, self._reason(giver, receiver))

    def _score(self, giver: str, receiver: str, deals: Mean) -> float:
        """By how many standard errors these deals of a pair exceed the nearer comparison.

        Those are the giver's deals without the receiver, and other players' with the receiver.
        """
        if deals.count < LEAST_DEALS:
            return 0.0
        sign, own = self._sign, self._pairs[giver][receiver]

        def over(level: float, sample: Mean = deals, weight: float = 1 / deals.count) -> float:
            variance = max(sample.variance, sign.least_deviation**2)
            return (deals.value - level - sign.harmless) / sqrt(variance * weight)

        def compared_with(other: Mean) -> float:
            if other.count < LEAST_DEALS:
                return over(sign.usual)
            return over(other.value, deals + other, 1 / deals.count + 1 / other.count)

        nearer = min(map(compared_with, (self._given[giver] - own, self._received[receiver] - own)))
        return max(nearer, over(sign.worst_honest))

    def _is_bystander(self, giver: str, receiver: str, favourite: str, threshold: float) -> bool:
        """Whether the receiver only happened to sit at a few of the favourite's tables."""
        to = self._pairs[giver]
        if receiver == favourite or 2 * to[receiver].total > to[favourite].total:
            return False
        apart = Mean.of(
            value for value, at in self._deals[giver] if receiver in at and favourite not in at
        )
        return self._score(giver, receiver, apart) <= threshold

    def _reason(self, giver: str, receiver: str) -> str:
        own = self._pairs[giver][receiver]
        elsewhere = self._given[giver] - own
        if elsewhere.count < LEAST_DEALS:
            return f"{self._sign.words(own)}, and hardly played with anyone else"
        usually = self._sign.figure.format(elsewhere.value)
        return f"{self._sign.words(own)}, against {usually} with other players"


class DumpingCheck:
    """Feed it finished deals with `add`, then ask for its `findings`."""

    def __init__(self) -> None:
        self._records = [_Record(sign) for sign in (_CONCEDING, _LOSING)]

    def add(self, deal: DealFinished, players: Sequence[str], *, conceded: bool) -> None:
        """`players` go by seat."""
        conceding, losing = self._records
        for seat, player in enumerate(players):
            others, declared = [each for each in players if each != player], seat == deal.declarer
            conceding.add(player, declared and conceded and deal.outcome == "lost", others)
            losing.add(player, -deal.payments[seat] / len(others) if declared else 0, others)

    def findings(self) -> list[Finding]:
        """The threshold rises with the number of tests, by Bonferroni's correction."""
        tests = sum(record.tests() for record in self._records)
        threshold = -NormalDist().inv_cdf(FALSE_ALARM_RATE / max(tests, 1))
        return [finding for record in self._records for finding in record.findings(threshold)]
