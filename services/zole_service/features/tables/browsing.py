"""Paging through a list of tables, at a cost that does not depend on how many there are."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias

from zole_service.eventstore.index import Listing
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.rows import TableRow
from zole_service.http.paging import Page
from zole_service.redis import layout

MOST_LOOKED_AT = 200

TablePage: TypeAlias = Page[TableRow, Listing]


def browse(
    tables: Tables,
    name: str,
    limit: int,
    after: Listing | None,
    wanted: Callable[[TableRow], bool] | None = None,
) -> TablePage:
    """The newest tables of a list that are wanted, from just past `after`.

    It looks at no more than MOST_LOOKED_AT, so a page before the last may be short, or empty.
    """

    def belongs(row: TableRow) -> bool:
        # The row has the last word: the table may have moved on, and the index has no MAC.
        return name in row.lists and (wanted is None or wanted(row))

    found: list[TableRow] = []
    checked, batch = 0, (MOST_LOOKED_AT if wanted else limit) + 1
    for looked_at, (listing, packed) in enumerate(_with_rows(tables, name, after, batch)):
        if len(found) == limit or looked_at == MOST_LOOKED_AT:
            found[checked:] = filter(belongs, _up_to_date(tables, found[checked:]))
            checked = len(found)
            if checked == limit or looked_at == MOST_LOOKED_AT:
                return Page(found, after)
        after, row = listing, tables.row_of(listing.id, packed)
        if row and belongs(row):
            found.append(row)
    found[checked:] = filter(belongs, _up_to_date(tables, found[checked:]))
    return Page(found, None)


def _up_to_date(tables: Tables, rows: list[TableRow]) -> list[TableRow]:
    """A table that does not end where its row says is loaded, or left out if it cannot be."""
    moved = tables.streams.moved_on({row.id: row.version for row in rows})
    latest = (tables.row_of(row.id, None) if row.id in moved else row for row in rows)
    return [row for row in latest if row]


def _with_rows(
    tables: Tables, name: str, after: Listing | None, batch: int
) -> Iterator[tuple[Listing, bytes | None]]:
    walk = tables.index.walk(name, after, newest_first=True, page=batch)
    while listings := list(islice(walk, batch)):
        stored = tables.rows.stored(id for _, id in listings if layout.is_id(id))
        yield from ((listing, stored.get(listing.id)) for listing in listings)
