"""An operator's export of one table or many, in any format."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from zole.codec import Json
from zole.terms import Actor
from zole_service.audit import spreadsheets
from zole_service.audit.exporting import as_ndjson, export_lines
from zole_service.audit.finding import Search, table_ids
from zole_service.audit.looks import log_look
from zole_service.bootstrap import Service
from zole_service.store.tables import Loaded

Format: TypeAlias = Literal["ndjson", "score-sheets", "ledgers"]


class Selection(NamedTuple):
    """One table, or all that the search finds."""

    table: str | None = None
    search: Search = Search()
    format: Format = "ndjson"
    open_hands: bool = False


def export(
    service: Service,
    operator: Actor,
    selection: Selection,
    on_table: Callable[[Loaded], None] = lambda loaded: None,
) -> Iterator[bytes]:
    """If one table is named, it is found, and the look logged, before this returns."""

    def opened(table_id: str) -> Loaded:
        loaded = service.tables.load(table_id)
        if selection.open_hands and selection.format == "ndjson":
            log_look(service, operator, loaded, "export")
        on_table(loaded)
        return loaded

    def lines() -> Iterator[Json]:
        for loaded in tables:
            yield from export_lines(service, loaded, open_hands=selection.open_hands)

    one, search = selection.table, selection.search
    tables = map(opened, table_ids(service, search)) if one is None else iter([opened(one)])
    if selection.format == "score-sheets":
        return spreadsheets.score_sheets(service, tables)
    if selection.format == "ledgers":
        return spreadsheets.ledgers(service, tables, search, one)
    return as_ndjson(lines())
