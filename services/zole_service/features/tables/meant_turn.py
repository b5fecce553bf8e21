"""Which turn a refused move was meant for, and when that turn's clock ran out."""

from zole import events as e
from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Tables

_LOOKED_BACK = 128  # Events: about two deals.
_OF_TURNS = frozenset({"turn_started", "turn_extended", "table_resumed", "turn_timed_out"})


def meant_turn(tables: Tables, table: TableId, refusal: Json) -> Json | None:
    """The turn in the move's guard. With no guard, its seat's latest turn if that timed out.

    Any other move came early, and gets the running turn. None if the guard's turn is long past.
    """
    running: Json | None = refusal["running_turn"]
    seat, number = refusal["seat"], refusal["action"].get("turn")
    if running and (running["seat"] == seat if number is None else running["number"] <= number):
        return running
    turns, timed_out = _recent_turns(tables, table, refusal["version"])
    if number is not None:
        return next((turn for turn in turns if turn["number"] == number), None)
    own = [turn for turn in turns if turn["seat"] == seat]
    return own[-1] if own and own[-1]["number"] in timed_out else running


def _recent_turns(tables: Tables, table: TableId, until: int) -> tuple[list[Json], set[int]]:
    """Oldest first, each with its last deadline, and the numbers of those that timed out."""
    turns: list[Json] = []
    timed_out = set()
    for commit in tables.streams.commits(table, until, max(0, until - _LOOKED_BACK)):
        for _, event in commit.events(_OF_TURNS):
            if isinstance(event, e.TurnStarted):
                turns.append({"number": event.number, "seat": event.seat})
            if isinstance(event, e.TurnTimedOut):
                timed_out.add(event.number)
            elif turns:
                turns[-1]["deadline"] = event.deadline and format_instant(event.deadline)
    return turns, timed_out
