"""Which events and notices are worth a webhook, and what it says. No field can hold a card."""

from collections.abc import Iterator
from typing import NamedTuple

from zole import events as e
from zole.codec import Json
from zole.instants import Instant, format_instant, parse_instant
from zole_service.features.messages.notices import Notices, feed_of
from zole_service.features.messages.turns import your_turn
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import PlayerId

# A table's own webhooks say these already.
_LEFT_TO_TABLES = ("your_turn", "table_started", "table_closed")


class WebhookMessage(NamedTuple):
    """One webhook. `id` is the same at every attempt, and `seq` is its event's or its notice's."""

    id: str
    type: str
    at: Instant
    seq: int
    data: Json

    @property
    def body(self) -> Json:
        return {"type": self.type, "timestamp": format_instant(self.at), "data": self.data}


def table_messages(
    tables: Tables, loaded: Loaded, after: int, until: int
) -> Iterator[WebhookMessage]:
    for record in tables.streams.records(loaded.id, until, after):
        at = parse_instant(record.chained["at"])
        if news := _news(tables, loaded, record.event(), at):
            data = {"table": loaded.id, "seq": record.seq, **news[1]}
            yield WebhookMessage(f"msg_{record.hash[:32]}", news[0], at, record.seq, data)


def notice_messages(notices: Notices, player: PlayerId, after: int) -> Iterator[WebhookMessage]:
    for seq, notice in notices.feeds.bodies(feed_of(player), after):
        if notice["type"] not in _LEFT_TO_TABLES and notices.shown_to(player, [notice]):
            data: Json = {"player": player, "seq": seq, **notice}
            yield WebhookMessage(f"msg_{player}_{seq}", data.pop("type"), seq, seq, data)


def _news(tables: Tables, loaded: Loaded, event: e.Event, at: Instant) -> tuple[str, Json] | None:
    table = loaded.table
    people = [
        {"seat": n, "player": seat.player} for n, seat in enumerate(table.seats) if seat.player
    ]
    match event:
        case e.TableStarted() if people:
            return "table_started", {"players": people}
        case e.TableClosed() if people:
            scores = list(event.scores)
            return "table_closed", {"players": people, "reason": event.reason, "scores": scores}
    # Nobody wants to be woken for a turn that is over.
    waiting = table.turn if table.status == "playing" else None
    begun = your_turn(tables, loaded.row, event, at)
    if waiting is None or begun is None or begun.turn != waiting.number:
        return None
    return "your_turn", {
        "player": table.seats[begun.seat].player,
        "seat": begun.seat,
        "turn": begun.turn,
        "deadline": None if waiting.deadline is None else format_instant(waiting.deadline),
    }
