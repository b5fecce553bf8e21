"""A reader's place in a history, and the events that come after it."""

from typing import Any, NamedTuple

from zole_service.app import Service
from zole_service.eventstore.envelope import Record
from zole_service.eventstore.repository import Loaded
from zole_service.problems import history_diverged


class Cursor(NamedTuple):
    """The last event that a reader has. After a failover its number alone can mean another."""

    seq: int
    hash: str


class Update(NamedTuple):
    """The events up to `end`. Readers who share it keep what they make of it in `made`."""

    loaded: Loaded
    records: list[Record]
    end: Cursor
    made: dict[Any, Any]

    @property
    def is_latest(self) -> bool:
        return self.end.seq == self.loaded.head.seq

    @property
    def is_final(self) -> bool:
        return self.is_latest and self.loaded.table.status == "closed"


def head_of(loaded: Loaded) -> Cursor:
    return Cursor(loaded.head.seq, loaded.head.hash)


def read_update(
    service: Service, loaded: Loaded, after: int, head: str | None, most: int
) -> Update:
    """Raises `history_diverged` unless the event `after` is there, and has any `head` given."""
    if after > loaded.head.seq:
        raise history_diverged()
    until = min(loaded.head.seq, after + most)
    records = list(service.streams.records(loaded.id, until, after))
    if head not in (None, records[0].chained["prev"] if records else loaded.head.hash):
        raise history_diverged()
    end = Cursor(until, records[-1].hash) if records else head_of(loaded)
    return Update(loaded, records, end, {})


def find_cursor(service: Service, loaded: Loaded, after: int, head: str | None) -> Cursor:
    records = read_update(service, loaded, after, head, 1).records
    if not records:
        return head_of(loaded)
    return Cursor(after, records[0].chained["prev"])
