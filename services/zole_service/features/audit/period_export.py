"""An export of a period, with the register's proof that no table was left out of it."""

from collections.abc import Iterator

from zole.codec import Json
from zole_service.features.audit.finding import Search
from zole_service.features.register.entries import booked_at
from zole_service.features.register.proofs import Proofs
from zole_service.features.tables.ids import TableId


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
