"""Whose turn an event begins. Notices and webhooks both say `your_turn` from this."""

from zole.events import Event, TableResumed, TurnStarted
from zole.instants import Instant
from zole_service.features.messages.kinds import YourTurn
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.rows import TableRow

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
