"""An operator's export of one table or many, in any format."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from zole.codec import Json
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.audit import spreadsheets
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import as_ndjson, export_lines
from zole_service.features.audit.finding import Search, paying_tables, table_ids
from zole_service.features.audit.looks import log_look
from zole_service.features.register.entries import booked_at
from zole_service.features.register.proofs import Proofs
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import Caller
from zole_service.problems import ProblemError
from zole_service.text.printable import as_csv

Format: TypeAlias = Literal["ndjson", "score-sheets", "ledgers"]


_T = TypeVar("_T")


class PeriodExport:
    """Once `lines` has been read, `tables` are all those that have an entry in the period."""

    def __init__(self, proofs: Proofs, search: Search, tree_size: int | None) -> None:
        self._search, self._lines = search, proofs.of_period(search.since, search.until, tree_size)
        self.tables: dict[TableId, None] = {}

    def lines(self) -> Iterator[Json]:
        for line in self._lines:
            entry = line.get("entry", {})
            if entry.get("source") == "table" and self._search.spans(booked_at(entry)):
                self.tables[entry["table"]] = None
            yield line


class Selection(NamedTuple):
    """One table, or all that the search finds."""

    table: TableId | None = None
    search: Search = Search()
    format: Format = "ndjson"
    open_hands: bool = False
    separator: str = "comma"
    with_register: bool = False  # Then the search's period is one of the register's `booked_at`.
    tree_size: int | None = None


class IncompleteExportError(ProblemError):
    """Raised after the last chunk: every other table has been written whole."""

    def __init__(self, findings: list[str]) -> None:
        detail = f"The export lacks the tables that cannot be read. {' '.join(findings)}"
        super().__init__(503, "archive_unavailable", detail)


def export(
    env: AuditEnv,
    operator: Caller,
    selection: Selection,
    on_table: Callable[[Loaded], None] = lambda loaded: None,
) -> Iterator[bytes]:
    """If one table is named, it is found, and the look logged, before this returns."""
    missing: list[str] = []
    if selection.open_hands and selection.table is None:
        operator.require_scope("hands")  # Now, since a download cannot be refused halfway.

    period = _period(env, selection)

    def opened(table_id: TableId) -> Loaded:
        loaded = env.tables.load(table_id)
        if selection.open_hands and selection.format == "ndjson":
            log_look(env, operator, loaded, loaded, "export")
        on_table(loaded)
        return loaded

    def each_table(write: Callable[[Loaded], Iterable[_T]]) -> Iterator[_T]:
        if only is not None:
            yield from write(only)
            return
        selected = paying_tables if selection.format == "ledgers" else table_ids
        for table_id in period.tables if period else selected(env, search):
            try:
                yield from write(opened(table_id))
            except UNREADABLE as error:
                missing.append(f"{str(error).rstrip('.')}.")
            except ProblemError as problem:
                if not period or problem.code != "table_not_found":
                    raise
                missing.append(f"Table {table_id} is in the register, and is gone.")

    def checked(chunks: Iterator[bytes]) -> Iterator[bytes]:
        yield from chunks
        if missing:
            raise IncompleteExportError(missing)

    search, only = selection.search, None if selection.table is None else opened(selection.table)
    if selection.format == "score-sheets":
        return checked(
            as_csv(
                spreadsheets.SHEET,
                each_table(partial(spreadsheets.sheet_rows, env)),
                selection.separator,
            )
        )
    if selection.format == "ledgers":
        payments = each_table(partial(spreadsheets.payment_rows, env, search=search))
        transfers = spreadsheets.transfer_rows(env, search, selection.table)
        return checked(as_csv(spreadsheets.LEDGER, chain(payments, transfers), selection.separator))
    events = each_table(partial(export_lines, env, open_hands=selection.open_hands))
    return checked(as_ndjson(chain(period.lines() if period else (), events)))


def _period(env: AuditEnv, selection: Selection) -> PeriodExport | None:
    if not selection.with_register and selection.tree_size is None:
        return None
    search = selection.search
    if selection.table or search.player or search.status or selection.format != "ndjson":
        detail = "The register proves a whole period, as NDJSON. Select only by since and until."
        raise ProblemError(422, "invalid_request", detail)
    return PeriodExport(env.proofs, search, selection.tree_size)
