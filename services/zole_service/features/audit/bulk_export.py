"""An operator's export of one table or many, in any format."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from zole.codec import Json
from zole.terms import Actor
from zole_service.app import Service
from zole_service.eventstore.archive_files import ArchiveUnavailableError
from zole_service.eventstore.repository import Loaded
from zole_service.features.audit import spreadsheets
from zole_service.features.audit.exporting import as_ndjson, export_lines
from zole_service.features.audit.finding import Search, table_ids
from zole_service.features.audit.looks import log_look
from zole_service.problems import ProblemError

Format: TypeAlias = Literal["ndjson", "score-sheets", "ledgers"]


class Selection(NamedTuple):
    """One table, or all that the search finds."""

    table: str | None = None
    search: Search = Search()
    format: Format = "ndjson"
    open_hands: bool = False


class IncompleteExportError(ProblemError):
    """Raised after the last chunk: every other table has been written whole."""

    def __init__(self, tables: list[str]) -> None:
        detail = (
            "The export lacks these tables, whose archive files cannot be read: "
            f"{', '.join(tables)}. Put the files back in the archive folder (--archive-dir)."
        )
        super().__init__(503, "archive_unavailable", detail)


def export(
    service: Service,
    operator: Actor,
    selection: Selection,
    on_table: Callable[[Loaded], None] = lambda loaded: None,
) -> Iterator[bytes]:
    """If one table is named, it is found, and the look logged, before this returns."""
    missing: list[str] = []

    def opened(table_id: str) -> Loaded:
        loaded = service.tables.load(table_id)
        if selection.open_hands and selection.format == "ndjson":
            log_look(service, operator, loaded, loaded, "export")
        on_table(loaded)
        return loaded

    def readable() -> Iterator[Loaded]:
        for table_id in table_ids(service, search):
            try:
                yield opened(table_id)
            except ArchiveUnavailableError:
                missing.append(table_id)

    def checked(chunks: Iterator[bytes]) -> Iterator[bytes]:
        yield from chunks
        if missing:
            raise IncompleteExportError(missing)

    def lines() -> Iterator[Json]:
        for loaded in tables:
            yield from export_lines(service, loaded, open_hands=selection.open_hands)

    one, search = selection.table, selection.search
    tables = readable() if one is None else iter([opened(one)])
    if selection.format == "score-sheets":
        return checked(spreadsheets.score_sheets(service, tables))
    if selection.format == "ledgers":
        return checked(spreadsheets.ledgers(service, tables, search, one))
    return checked(as_ndjson(lines()))
