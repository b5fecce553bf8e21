"""Freeing a player's seat for them at tables that have not begun."""

from collections.abc import Iterator

from zole.commands import Leave
from zole.terms import Actor
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import open_tables_of
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import PlayerId


def waiting_tables(tables: Tables, player: PlayerId) -> Iterator[Loaded]:
    listed = [id for _, id in tables.index.walk(open_tables_of(player))]
    return (each for each in tables.load_readable(listed) if each.table.status == "waiting")


def leave_if_waiting(tables: Tables, table_id: TableId, player: PlayerId) -> Loaded:
    def leave(loaded: Loaded) -> CommandRequest | None:
        if loaded.table.status != "waiting" or loaded.table.seat_of(player) is None:
            return None
        return CommandRequest(Leave(), Actor("player", player))

    return tables.change(table_id, leave)
