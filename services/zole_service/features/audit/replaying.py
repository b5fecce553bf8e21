"""A table's history as an account, up to any moment, with every hand open or as one seat saw it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zole import sight
from zole.codec import TABLE_CODEC, Json
from zole.events import BotSeated, Event, PlayerSeated, SeedCommitted
from zole.instants import Instant
from zole_service.eventstore.envelope import Record
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.looks import find_moment, log_look, seat_view
from zole_service.features.audit.narration import tell_event, tell_state
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import Caller
from zole_service.text.printable import printable
from zole_service.text.times import last_instant

_MARGIN = 21


class Moment(NamedTuple):
    """Just after an event, or at a time. With neither, it is now."""

    seq: int | None = None
    at: Instant | None = None

    @classmethod
    def parse(cls, text: str) -> "Moment":
        if seq := re.fullmatch(r"([0-9]{1,19})(\.0+)?", text):
            return cls(seq=int(seq[1]))
        return cls(at=last_instant(text))


def replay(
    env: AuditEnv, operator: Caller, table_id: TableId, until: Moment, seat: int | None
) -> Iterator[Json]:
    """Each event with its `text`, and last the `state`. Any refusal comes before the first."""
    latest = env.tables.load(table_id)
    shown = find_moment(env, latest, until.seq, until.at, seat)
    log_look(env, operator, latest, shown, "replay", seat)
    return _account(env, shown, seat)


def as_text(account: Iterable[Json]) -> Iterator[str]:
    """The account for reading. A turn is told only if its clock ran out."""
    turn: Json = {}
    for item in account:
        if "state" in item:
            yield f"\n{item['text']}\n"
            return
        kind = item["type"]
        if kind in ("table_created", "deal_started"):
            title = f"\nDeal {item['data']['deal']}" if kind == "deal_started" else "The table"
            yield f"{title}, {item['at'][:10]} (UTC)\n"
        if kind == "turn_started":
            turn = item
        else:
            yield "".join(map(_line, [turn, item] if kind == "turn_timed_out" else [item]))


def _line(item: Json) -> str:
    text = item["text"].replace("\n", "\n" + " " * _MARGIN)
    return f"{item['seq']:>6} {item['at'][11:-1]}  {text}\n"


def _account(env: AuditEnv, loaded: Loaded, seat: int | None) -> Iterator[Json]:
    table, last = loaded.table, loaded.head.seq
    labels = [f"seat {number}" for number in range(len(loaded.table.seats))]
    for commit in env.tables.streams.commits(loaded.id, last):
        for record in commit.records()[: last - commit.first_seq + 1]:
            event = record.event()
            if isinstance(event, PlayerSeated):
                name = env.players.names([event.player])[event.player]
                labels[event.seat] = f"{printable(name or 'Player')} ({event.seat})"
            elif isinstance(event, BotSeated):
                labels[event.seat] = f"{printable(event.level)} bot ({event.seat})"
            data = _data(record, event, seat)
            yield {name: record.chained[name] for name in ("seq", "type", "at", "by")} | {
                "data": data,
                "text": tell_event(record.content.type, data, commit.by.kind, labels),
            }
    view = sight.open_view(table) if seat is None else seat_view(table, seat)
    state = dict(env.views.with_context(loaded._replace(now=loaded.head.at), view))
    yield {"state": state, "text": "\n".join(tell_state(state, labels))}


def _data(record: Record, event: Event, seat: int | None) -> Json:
    if seat is not None:
        return sight.event_data(event, seat)
    _, _, data, secret = TABLE_CODEC.encode(event)
    return data if secret is None or isinstance(event, SeedCommitted) else data | secret
