"""The lobby's filters."""

from zole.codec import Json
from zole.state import Table

_PLAIN_RULES = ("all_pass", "mazais", "melnais", "stake", "deals", "turn_seconds", "cut")


def meets(filters: Json, table: Table) -> bool:
    """Whether the table passes every one of the lobby's filters that is given."""
    rules = table.rules
    facts = {name: getattr(rules, name) for name in _PLAIN_RULES}
    facts |= {"seats": len(table.seats), "bots": any(seat.bot for seat in table.seats)}
    in_range = filters.get("min_stake", 0) <= rules.stake <= filters.get("max_stake", rules.stake)
    return in_range and all(filters.get(name, fact) == fact for name, fact in facts.items())
