"""What a deal pays. Payments go by seat, include those who sat out, and sum to zero."""

from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from zole.cards import card_points
from zole.events import DealFinished
from zole.state import Deal
from zole.terms import Contract, Grade, Outcome, Pules

Payments: TypeAlias = tuple[int, ...]

TRICKS_PER_DEAL = 8
_GRADES: tuple[Grade, ...] = (
    "all_tricks", "91_or_more", "61_to_90", "31_to_60", "30_or_fewer", "no_tricks"
)  # fmt: skip
# What each other seat pays the declarer.
_RATES: dict[Contract, dict[Grade, int]] = {
    "lielais": dict(zip(_GRADES, (3, 2, 1, -2, -3, -4), strict=True)),
    "zole": dict(zip(_GRADES, (7, 6, 5, -6, -7, -8), strict=True)),
    "melnais": dict(zip(_GRADES, (14, 12, 10, -12, -14, -16), strict=True)),
}
_MAZAIS_WON, _MAZAIS_LOST = 6, -7
_ALL_PASS_RATE = 2


class _Settlement(NamedTuple):
    outcome: Outcome
    grade: Grade | None
    payments: Payments
    pules: Pules


def grade_of(points: int, tricks: int) -> Grade:
    """The row of the payment table. Tricks come first, as a trick can hold no points.

    >>> grade_of(60, 4), grade_of(120, 7), grade_of(21, 0)
    ('31_to_60', '91_or_more', 'no_tricks')
    """
    if tricks == TRICKS_PER_DEAL:
        return "all_tricks"
    if tricks == 0:
        return "no_tricks"
    if points >= 61:
        return "91_or_more" if points >= 91 else "61_to_90"
    return "31_to_60" if points >= 31 else "30_or_fewer"


def score_deal(deal: Deal, pules: Pules) -> DealFinished:
    """The result of a deal that is over: played out, conceded, or passed out to a pule."""
    seats = range(len(pules.personal))
    points, tricks = [0 for _ in seats], [0 for _ in seats]
    for trick in deal.tricks:
        if trick.winner is not None:
            points[trick.winner] += trick.points
            tricks[trick.winner] += 1
    if deal.declarer is not None:
        points[deal.declarer] += card_points(deal.buried or ())
    settled = _settle(deal, points, tricks, pules)
    dealt = dict(zip(deal.players, deal.dealt.hands, strict=True))
    return DealFinished(
        deal=deal.number,
        contract=deal.contract,
        declarer=deal.declarer,
        outcome=settled.outcome,
        grade=settled.grade,
        points=tuple(points),
        tricks_won=tuple(tricks),
        payments=settled.payments,
        pules=settled.pules,
        hands=tuple(dealt.get(seat) for seat in seats),
        talon=deal.dealt.talon,
        buried=deal.buried,
    )


def closing_payments(pules: Pules) -> Payments:
    """Each personal pule costs its owner 1 to every other seat. Common ones lapse."""
    total, seats = sum(pules.personal), len(pules.personal)
    return tuple(total - own * seats for own in pules.personal)


def _settle(deal: Deal, points: list[int], tricks: list[int], pules: Pules) -> _Settlement:
    seats = len(points)
    if deal.contract is None:
        written = 2 if seats > 3 and not pules.any_open else 1
        pules = pules._replace(common=pules.common + written)
        return _Settlement("passed_out", None, (0,) * seats, pules)
    if deal.declarer is None:
        burdens = {seat: (tricks[seat], points[seat]) for seat in deal.players}
        return _Settlement("played", None, _all_pass(deal.contract, burdens, seats), pules)
    grade = None
    if deal.contract == "mazais":
        rate = _MAZAIS_LOST if deal.conceded or tricks[deal.declarer] else _MAZAIS_WON
    else:
        grade = grade_of(points[deal.declarer], tricks[deal.declarer])
        rate = _RATES[deal.contract][grade]
    payments = _collect([deal.declarer], rate, seats)
    if rate < 0:
        pules = _add_personal(pules, deal.declarer, 1) if pules.any_open else pules
        return _Settlement("lost", grade, payments, pules)
    bonus, pules = _take_pule(pules, deal.declarer)
    return _Settlement("won", grade, tuple(map(sum, zip(payments, bonus, strict=True))), pules)


def _all_pass(contract: Contract, burdens: dict[int, tuple[int, int]], seats: int) -> Payments:
    """Galds rewards the lightest burden (tricks, then points); galdins fines the heaviest."""
    galds = contract == "galds"
    extreme = (min if galds else max)(burdens.values())
    chosen = [seat for seat, burden in burdens.items() if burden == extreme]
    if len(chosen) == len(burdens):
        return (0,) * seats
    return _collect(chosen, _ALL_PASS_RATE if galds else -_ALL_PASS_RATE, seats)


def _collect(collectors: Collection[int], rate: int, seats: int) -> Payments:
    """Every other seat pays the rate to each collector."""
    gain, cost = rate * (seats - len(collectors)), rate * len(collectors)
    return tuple(gain if seat in collectors else -cost for seat in range(seats))


def _take_pule(pules: Pules, winner: int) -> tuple[Payments, Pules]:
    """A winning declarer takes their own pule, else a common one, else the next seat's."""
    seats = len(pules.personal)
    if pules.personal[winner]:
        return (0,) * seats, _add_personal(pules, winner, -1)
    if pules.common:
        return _collect([winner], 1, seats), pules._replace(common=pules.common - 1)
    for step in range(1, seats):
        if pules.personal[owner := (winner + step) % seats]:
            moved = {winner: seats, owner: -seats}
            return tuple(moved.get(s, 0) for s in range(seats)), _add_personal(pules, owner, -1)
    return (0,) * seats, pules


def _add_personal(pules: Pules, owner: int, change: int) -> Pules:
    personal = (own + change * (seat == owner) for seat, own in enumerate(pules.personal))
    return pules._replace(personal=tuple(personal))
