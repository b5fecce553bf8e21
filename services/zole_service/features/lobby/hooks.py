"""A player who blocks someone is not dealt in with them by quick match."""

from zole_service.features.blocks.store import BLOCKED
from zole_service.features.tables.leaving import leave_if_waiting, waiting_tables
from zole_service.features.tables.repository import Tables
from zole_service.http.callers import PlayerId


@BLOCKED
def leave_shared_quick_match(tables: Tables, player: PlayerId, blocked: PlayerId) -> None:
    for loaded in waiting_tables(tables, player):
        if loaded.table.created.origin == "quick_match" and blocked in loaded.players:
            leave_if_waiting(tables, loaded.id, player)
