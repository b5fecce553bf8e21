"""A deal's result: its tricks counted, and its payments, which go by seat and sum to zero."""

from zole.cards import card_points
from zole.events import DealFinished
from zole.payments.contracts import Tally, settle
from zole.payments.parts import Payments, total
from zole.payments.pules import settle_pules
from zole.rulebook import LATEST_RULES_VERSION, RULEBOOKS, Rulebook
from zole.rules import Rules
from zole.state import Deal
from zole.terms import Grade, Pules

TRICKS_PER_DEAL = 8
_STANDARD_RULES = Rules()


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


def score_deal(
    deal: Deal,
    pules: Pules,
    rules: Rules = _STANDARD_RULES,
    book: Rulebook = RULEBOOKS[LATEST_RULES_VERSION],
) -> DealFinished:
    """The result of a deal that is over: played out, conceded, or passed out to a pule."""
    seats = len(pules.personal)
    tally = _tally(deal, seats)
    settled = settle(deal, tally, pules, rules, book)
    dealt = dict(zip(deal.players, deal.dealt.hands, strict=True))
    return DealFinished(
        deal=deal.number,
        contract=deal.contract,
        declarer=deal.declarer,
        outcome=settled.outcome,
        grade=tally.grade,
        points=tally.points,
        tricks_won=tally.tricks,
        payments=total(settled.parts, seats),
        pules=settled.pules,
        hands=tuple(dealt.get(seat) for seat in range(seats)),
        talon=deal.dealt.talon,
        buried=deal.buried,
    )


def closing_payments(pules: Pules) -> Payments:
    """What these pules pay if the table closes with them open."""
    return total(settle_pules(pules), len(pules.personal))


def _tally(deal: Deal, seats: int) -> Tally:
    points, tricks, grade = [0] * seats, [0] * seats, None
    talons_owner = deal.dealer if deal.contract == "rondo" and seats > 3 else None
    for trick in deal.tricks:
        if (taker := talons_owner if trick.winner is None else trick.winner) is not None:
            points[taker] += trick.points
            tricks[taker] += 1
    if deal.declarer is not None and deal.contract != "mazais":
        points[deal.declarer] += card_points(deal.buried or ())
        grade = grade_of(points[deal.declarer], tricks[deal.declarer])
    return Tally(tuple(points), tuple(tricks), grade)
