"""Telling players that it is their turn.

A turn is stored as a notice only for a player who reads their notices. Reading them subscribes the
player to their tables, and adds the turns that are waiting by then.
"""

from collections.abc import Collection, Iterator

from zole.events import Event, TableResumed, TurnStarted
from zole.instants import Instant
from zole_service.features.messages.notice_types import TableStarted, YourTurn
from zole_service.features.messages.notices import Addressed, Notices
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.listings import open_tables_of
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.rows import TableRow
from zole_service.http.callers import PlayerId

TURN_TYPES = frozenset({"turn_started", "table_resumed"})


def your_turn(tables: Tables, row: TableRow, event: Event, at: Instant) -> YourTurn | None:
    """The turn that the event began or resumed, unless the service now plays that seat."""
    match event:
        case TurnStarted(number, seat, deadline):
            found = YourTurn(row.id, seat, number, deadline)
        case TableResumed():
            turn = next((loaded.table.turn for loaded in tables.load_readable([row.id])), None)
            if turn is None or turn.running_since != at:
                return None
            found = YourTurn(row.id, turn.seat, turn.number, turn.deadline)
        case _:
            return None
    sitter = row.seats[found.seat]
    return None if sitter.bot or sitter.away or sitter.left else found


def turn_key(turn: YourTurn, running_since: Instant) -> str:
    """With the time, since after a restore the same number can be another turn."""
    return f"{turn.table} {turn.turn} {running_since}"


class TurnNotices:
    """Subscribes a reader of notices to their turns. It is safe to repeat."""

    def __init__(self, tables: Tables, notices: Notices) -> None:
        self._tables, self._notices = tables, notices

    def subscribe_to_all(self, player: PlayerId) -> None:
        self.subscribe(player, [id for _, id in self._tables.index.walk(open_tables_of(player))])

    def subscribe(self, player: PlayerId, table_ids: Collection[str]) -> None:
        begun = [row.id for row in self._tables.rows_of(table_ids) if row.turn]
        self._tables.subscriptions.add(begun, player)
        # Read again, since a turn that began before the subscription reaches no follower.
        rows = self._tables.rows_of(begun)
        on_turn = [row.id for row in rows if row.turn and row.seats[row.turn[1]].player == player]
        self._notices.send_all(list(self._waiting_turns(player, on_turn)))

    def _waiting_turns(self, player: PlayerId, table_ids: Collection[str]) -> Iterator[Addressed]:
        for id, table, _, _ in self._tables.load_readable(table_ids):
            if TABLES.awaited_player(table) != player:
                continue
            turn = table.current_turn
            if not table.deals_played:  # The follower may not have sent this yet, which goes first.
                yield Addressed(player, TableStarted(id, turn.seat), id)
            notice = YourTurn(id, turn.seat, turn.number, turn.deadline)
            yield Addressed(player, notice, turn_key(notice, turn.running_since))
