"""Why each seat paid what it did: payments as named parts, which add up to them.

`zole.scoring` pays a deal by adding up these same parts, so the two cannot disagree.

>>> import zole
>>> game = zole.Game(seed=1, first_dealer=1, all_pass="pule")
>>> for bid in ("pass", "pass", "pass", "zole"):
...     game.bid(bid)
>>> game.concede()
>>> [(part.kind, part.payments) for part in deal_parts(game.table)]
[('concession', (0, 0, 0)), ('contract', (-16, 8, 8)), ('pule_received', (0, 0, 0))]
"""

from zole.payments.contracts import Tally, settle
from zole.payments.parts import Basis, Part, PartKind, total
from zole.payments.pules import earlier_pules, settle_pules
from zole.state import Table

__all__ = ["Basis", "Part", "PartKind", "closing_parts", "deal_parts", "total"]


def deal_parts(table: Table) -> list[Part]:
    """The parts of the table's latest finished deal, in the order in which to tell them."""
    result = table.last_result
    if result is None:
        return []
    finished = result.finished
    tally = Tally(finished.points, finished.tricks_won, finished.grade)
    for pules in [result.pules_before] if result.pules_before else earlier_pules(finished.pules):
        _, parts, left = settle(result.deal, tally, pules, table.rules, table.rulebook)
        if (total(parts, len(table.seats)), left) == (finished.payments, finished.pules):
            return parts
    raise ValueError(f"the rules do not give the payments of deal {finished.deal}")


def closing_parts(table: Table) -> list[Part]:
    """The parts of a closed table's `pules_settled`. An open table has none."""
    if table.status != "closed" or table.last_result is None:
        return []
    return settle_pules(table.last_result.finished.pules)
