"""Which events are worth a webhook, and what it says. No field here can hold a card."""

from typing import NamedTuple

from zole import events as e
from zole.codec import Json
from zole.instants import format_instant, parse_instant
from zole.state import Table
from zole_service.eventstore.envelope import Record
from zole_service.features.tables.repository import Loaded

GIVE_UP_AFTER_MS = 24 * 3600 * 1000


class Notice(NamedTuple):
    """The id and the body of one webhook.

    `id` is the same at every attempt.
    """

    id: str
    body: Json


def notice_of(record: Record, loaded: Loaded) -> Notice | None:
    news = _news(record, loaded.table)
    if news is None:
        return None
    kind, data = news
    at = record.chained["at"]
    body = {"type": kind, "timestamp": at, "data": {"table": loaded.id, "seq": record.seq, **data}}
    return Notice(f"msg_{record.hash[:32]}", body)


def is_too_old(record: Record, loaded: Loaded) -> bool:
    return loaded.now - parse_instant(record.chained["at"]) > GIVE_UP_AFTER_MS


def _news(record: Record, table: Table) -> tuple[str, Json] | None:
    people = [
        {"seat": n, "player": seat.player} for n, seat in enumerate(table.seats) if seat.player
    ]
    match event := record.event():
        case e.TableStarted() if people:
            return "table_started", {"players": people}
        case e.TableClosed() if people:
            scores = list(event.scores)
            return "table_closed", {"players": people, "reason": event.reason, "scores": scores}
        case e.TurnStarted(number=number) if number == table.turns_started:
            return _your_turn(table)
        case e.TableResumed() if _began_the_wait(record, table):
            return _your_turn(table)
    return None


def _began_the_wait(record: Record, table: Table) -> bool:
    return table.turn is not None and table.turn.running_since == parse_instant(
        record.chained["at"]
    )


def _your_turn(table: Table) -> tuple[str, Json] | None:
    """Only a turn that still waits for a person: nobody wants to be woken for one that is over."""
    turn = table.turn
    if turn is None or table.status != "playing" or table.seats[turn.seat].is_automatic:
        return None
    return "your_turn", {
        "player": table.seats[turn.seat].player,
        "seat": turn.seat,
        "turn": turn.number,
        "deadline": None if turn.deadline is None else format_instant(turn.deadline),
    }
