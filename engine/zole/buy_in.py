"""The chips that each seat brings to a staked table, and the most that a deal can take of them.

A table with `rules.buy_in` deals only when every seat could pay its worst case, so no seat's chips
ever fall below zero. A table without one, or one that does not count, is not limited.

>>> from zole import Rules
>>> least_buy_in(Rules.of(stake=10, melnais=False), seats=3)
160
>>> default_buy_in(Rules.of(stake=10, melnais=False), seats=3)
800
"""

from collections.abc import Iterator
from functools import lru_cache

from zole.payments.contracts import Settlement, settle_declared
from zole.payments.parts import Payments, total
from zole.payments.pules import settle_pules
from zole.rulebook import LATEST_RULES_VERSION, RULEBOOKS, Rulebook, RulesVersion
from zole.rules import Rules
from zole.state import Table
from zole.terms import Pules

DEALS_COVERED_BY_DEFAULT = 5


def least_buy_in(rules: Rules, seats: int, version: RulesVersion = LATEST_RULES_VERSION) -> int:
    """The chips that the first deal can cost a seat."""
    return _worst_cases(rules, version, Pules(0, (0,) * seats))[0] * rules.stake


def default_buy_in(rules: Rules, seats: int) -> int | None:
    """Enough for several of the worst deals, or for all of a shorter table. None with no stake."""
    if not rules.stake:
        return None
    deals = min(rules.deals or DEALS_COVERED_BY_DEFAULT, DEALS_COVERED_BY_DEFAULT)
    # After the first deal a pule may be open, and each loss then brings a personal one.
    pules = (deals - 1) * (seats - 1) if rules.has_pules else 0
    return deals * least_buy_in(rules, seats) + pules * rules.stake


def chips_brought(table: Table, seat: int) -> int | None:
    """The buy-in and top-ups of a seat's player. None if it is empty or no buy-in applies."""
    buy_in, state = table.rules.buy_in, table.seats[seat]
    if buy_in is None or state.player is None or not table.counts:
        return None
    return buy_in + state.topped_up


def chips_left(table: Table, seat: int) -> int | None:
    """What the seat brought, with its wins and losses so far. None as for `chips_brought`."""
    brought = chips_brought(table, seat)
    return None if brought is None else brought + table.seats[seat].score * table.rules.stake


def worst_case(table: Table, seat: int) -> int:
    """The most chips that the seat can lose by the next deal, and a close before or after it.

    It takes the seat to be one who may declare, so it does not depend on who deals.
    """
    points = _worst_cases(table.rules, table.created.rules_version, table.pules)[seat]
    return points * table.rules.stake


def shortfalls(table: Table) -> dict[int, int]:
    """Each seat that could not pay for the next deal, with the chips that it lacks."""
    return {
        seat: lacking
        for seat in range(len(table.seats))
        if (left := chips_left(table, seat)) is not None
        and (lacking := worst_case(table, seat) - left) > 0
    }


@lru_cache(maxsize=1024)
def _worst_cases(rules: Rules, version: RulesVersion, pules: Pules) -> Payments:
    book, seats = RULEBOOKS[version], len(pules.personal)
    # With no declarer, at worst one seat pays the top rate to all the others.
    top_rate = max(book.all_pass_rate, *book.rondo_rates.values())
    alone = tuple(paid - top_rate * (seats - 1) for paid in total(settle_pules(pules), seats))
    endings = [alone]
    for _, parts, left in _declared_deals(rules, book, pules):
        endings += [total(parts, seats), total(parts + settle_pules(left), seats)]
    return tuple(-min(payments) for payments in zip(*endings, strict=True))


def _declared_deals(rules: Rules, book: Rulebook, pules: Pules) -> Iterator[Settlement]:
    """The greatest win and the greatest loss of each declarer."""
    rates = [book.mazais_win, -rules.mazais_loss] if rules.mazais else []
    for contract, by_grade in book.rates.items():
        if contract != "melnais" or rules.melnais:
            rates += by_grade.values()
    for declarer in range(len(pules.personal)):
        yield settle_declared(declarer, max(rates), pules)
        yield settle_declared(declarer, min(rates), pules)
