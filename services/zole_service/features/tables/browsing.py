"""Paging through a list of tables, at a cost that does not depend on how many there are."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from zole.codec import Json
from zole.state import Table
from zole_service.app import Service
from zole_service.eventstore.index import Listing
from zole_service.eventstore.repository import Loaded
from zole_service.features.tables.listings import lists_of
from zole_service.features.tables.repository import load_existing

MOST_LOOKED_AT = 200
_PLAIN_RULES = ("all_pass", "mazais", "melnais", "stake", "deals", "turn_seconds", "cut")


class Page(NamedTuple):
    """`next` is None at the end of the list. A page before that may be short, or empty."""

    tables: list[Loaded]
    next: Listing | None


def browse(
    service: Service,
    name: str,
    limit: int,
    after: Listing | None,
    wanted: Callable[[Table], bool] = lambda _: True,
) -> Page:
    """The newest tables of a list that are wanted, from just past `after`."""
    tables: list[Loaded] = []
    for looked_at, listing in enumerate(_listings(service, name, limit, after)):
        if len(tables) == limit or looked_at == MOST_LOOKED_AT:
            return Page(tables, after)
        after = listing
        for loaded in load_existing(service, [listing.table]):
            # The table has the last word: it may have moved on, and the index has no MAC.
            if name in lists_of(loaded.table) and wanted(loaded.table):
                tables.append(loaded)
    return Page(tables, None)


def meets(filters: Json, table: Table) -> bool:
    """Whether the table passes every one of the lobby's filters that is given."""
    rules = table.rules
    facts = {name: getattr(rules, name) for name in _PLAIN_RULES}
    facts |= {"seats": len(table.seats), "bots": any(seat.bot for seat in table.seats)}
    in_range = filters.get("min_stake", 0) <= rules.stake <= filters.get("max_stake", rules.stake)
    return in_range and all(filters.get(name, fact) == fact for name, fact in facts.items())


def _listings(service: Service, name: str, limit: int, after: Listing | None) -> Iterator[Listing]:
    """One more than may be looked at. The rest are fetched only if the first page's worth fail."""
    first = service.index.page(name, limit + 1, after, newest_first=True)
    yield from first
    if len(first) > limit:
        yield from service.index.page(name, MOST_LOOKED_AT - limit, first[-1], newest_first=True)
