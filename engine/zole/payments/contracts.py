"""What each contract pays, once its tricks are counted."""

from typing import NamedTuple

from zole.payments.parts import Basis, Part, collect
from zole.payments.pules import receive_pule, take_pule, write_pule
from zole.payments.rondo import rondo_parts
from zole.rulebook import Rulebook
from zole.rules import Rules
from zole.state import Deal
from zole.terms import Grade, Outcome, Pules


class Tally(NamedTuple):
    """What was taken in a deal: card points and tricks by seat, and the declarer's grade."""

    points: tuple[int, ...]
    tricks: tuple[int, ...]
    grade: Grade | None


class Settlement(NamedTuple):
    """How a deal ended, what it pays, and the pules that are open afterwards."""

    outcome: Outcome
    parts: list[Part]
    pules: Pules


def settle(deal: Deal, tally: Tally, pules: Pules, rules: Rules, book: Rulebook) -> Settlement:
    """The one place that prices a deal, both to pay it and to explain it."""
    if deal.contract is None:
        return Settlement("passed_out", *write_pule(pules))
    if deal.contract == "rondo":
        written, pules = write_pule(pules)
        shares = rondo_parts(deal, tally.points, tally.tricks, book)
        return Settlement("played", shares + written, pules)
    if deal.declarer is None:
        return Settlement("played", [_galds_or_galdins(deal, tally, book.all_pass_rate)], pules)
    if tally.grade is not None:
        rate = book.rates[deal.contract][tally.grade]
    elif deal.conceded or tally.tricks[deal.declarer]:
        rate = -rules.mazais_loss
    else:
        rate = book.mazais_win
    settled = settle_declared(deal.declarer, rate, pules, tally.grade)
    if deal.conceded:
        settled.parts.insert(0, Part("concession", (0,) * len(tally.points), (deal.declarer,)))
    return settled


def settle_declared(
    declarer: int, rate: int, pules: Pules, grade: Grade | None = None
) -> Settlement:
    """Each other seat pays the declarer the rate, which is negative for a loss. Pules follow."""
    paid = collect([declarer], rate, len(pules.personal))
    contract = Part("contract", paid, (declarer,), rate, grade)
    parts, pules = (take_pule if rate > 0 else receive_pule)(pules, declarer)
    return Settlement("won" if rate > 0 else "lost", [contract, *parts], pules)


def _galds_or_galdins(deal: Deal, tally: Tally, rate: int) -> Part:
    """Galds rewards the lightest burden (tricks, then points); galdins fines the heaviest."""
    seats, galds = len(tally.points), deal.contract == "galds"
    burdens = {seat: (tally.tricks[seat], tally.points[seat]) for seat in deal.players}
    extreme = (min if galds else max)(burdens.values())
    chosen = tuple(sorted(seat for seat, burden in burdens.items() if burden == extreme))
    if len(chosen) == len(burdens):
        return Part("all_tied", (0,) * seats, chosen)
    level_on_tricks = sum(tricks == extreme[0] for tricks, _ in burdens.values())
    basis: Basis = "tie" if len(chosen) > 1 else "points" if level_on_tricks > 1 else "tricks"
    paid = collect(chosen, rate if galds else -rate, seats)
    return Part("galds" if galds else "galdins", paid, chosen, rate, basis)
