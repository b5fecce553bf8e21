"""Bringing the rows, lists and outboxes of earlier formats up to date."""

from zole_service.eventstore.derived import rederive
from zole_service.eventstore.earlier_followers import EarlierFollowers
from zole_service.features.tables.listings import every
from zole_service.features.tables.repository import Tables
from zole_service.redis import layout
from zole_service.store_format import MIGRATION


@MIGRATION
def add_rows(tables: Tables) -> None:
    for loaded in tables.load_readable(tables.ids()):
        tables.rows.add_if_missing(loaded.id, loaded.table, loaded.head.seq)


@MIGRATION
def rename_quick_match_lists(tables: Tables) -> None:
    """Formats 1 and 2 left some of the rules out of the name of a quick match's list."""
    waiting = [id for _, id in tables.index.walk(every("waiting"))]
    for loaded in tables.load_readable(waiting):
        if loaded.table.created.origin == "quick_match":
            listed = tables.index.members_by_id(layout.shard_of(loaded.id), loaded.id)
            rederive(tables, loaded.id, listed[loaded.id])


@MIGRATION
def drop_outbox_positions(earlier: EarlierFollowers) -> None:
    earlier.drop_positions()
