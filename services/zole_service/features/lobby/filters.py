"""The lobby's filters."""

from collections.abc import Callable

from zole.codec import Json
from zole.rules import Rules
from zole_service.features.tables.rows import TableRow

_PLAIN_RULES = ("all_pass", "mazais", "melnais", "stake", "deals", "turn_seconds", "cut")
_STAKE = Rules._fields.index("stake")


def filter_of(query: Json) -> Callable[[TableRow], bool] | None:
    """The test of whether a table passes every filter in the query. None if it has no filter."""
    if query.keys().isdisjoint((*_PLAIN_RULES, "seats", "bots", "min_stake", "max_stake")):
        return None
    exact = [(Rules._fields.index(name), query[name]) for name in _PLAIN_RULES if name in query]
    least, most = query.get("min_stake", 0), query.get("max_stake", float("inf"))
    seats, bots = query.get("seats"), query.get("bots")

    def meets(row: TableRow) -> bool:
        rules = row.rule_values
        for place, wanted in exact:
            if rules[place] != wanted:
                return False
        return (
            least <= rules[_STAKE] <= most
            and seats in (None, len(row.seat_values))
            and (bots is None or bots == any(seat.bot for seat in row.seats))
        )

    return meets
