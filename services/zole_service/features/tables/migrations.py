"""Giving the first release's tables the rows that lists are served from."""

from zole_service.features.tables.repository import Tables
from zole_service.store_format import MIGRATION


@MIGRATION
def add_rows(tables: Tables) -> None:
    for loaded in tables.load_readable(tables.ids()):
        tables.rows.add_if_missing(loaded.id, loaded.table, loaded.head.seq)
