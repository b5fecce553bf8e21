"""The lobby's filters."""

from collections.abc import Callable

from zole.codec import Json
from zole_service.features.tables.rows import TableRow

_PLAIN_RULES = ("all_pass", "mazais", "melnais", "stake", "deals", "turn_seconds", "cut")


def filter_of(query: Json) -> Callable[[TableRow], bool] | None:
    """The test of whether a table passes every filter in the query. None if it has no filter."""
    if query.keys().isdisjoint((*_PLAIN_RULES, "seats", "bots", "min_stake", "max_stake")):
        return None
    exact = [(name, query[name]) for name in _PLAIN_RULES if name in query]
    least, most = query.get("min_stake", 0), query.get("max_stake", float("inf"))
    seats, bots = query.get("seats"), query.get("bots")

    def meets(row: TableRow) -> bool:
        rules = row.rules
        for name, wanted in exact:
            if getattr(rules, name) != wanted:
                return False
        return (
            least <= rules.stake <= most
            and seats in (None, len(row.seat_values))
            and (bots is None or bots == any(seat.bot for seat in row.seats))
        )

    return meets
