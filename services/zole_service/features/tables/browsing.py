"""Paging through a list of tables, at a cost that does not depend on how many there are."""

from collections.abc import Callable
from typing import NamedTuple

from zole.state import Table
from zole_service.eventstore.index import Listing
from zole_service.features.tables.listings import lists_of
from zole_service.features.tables.repository import Loaded, Tables

MOST_LOOKED_AT = 200


class Page(NamedTuple):
    """One page of a list of tables.

    `next` is None at the end of the list. A page before that may be short, or empty.
    """

    tables: list[Loaded]
    next: Listing | None


def browse(
    tables: Tables,
    name: str,
    limit: int,
    after: Listing | None,
    wanted: Callable[[Table], bool] = lambda _: True,
) -> Page:
    """The newest tables of a list that are wanted, from just past `after`."""
    found: list[Loaded] = []
    for looked_at, listing in enumerate(
        tables.index.walk(name, after, newest_first=True, page=max(limit + 1, 50))
    ):
        if len(found) == limit or looked_at == MOST_LOOKED_AT:
            return Page(found, after)
        after = listing
        for loaded in tables.load_readable([listing.id]):
            # The table has the last word: it may have moved on, and the index has no MAC.
            if name in lists_of(loaded.table) and wanted(loaded.table):
                found.append(loaded)
    return Page(found, None)
