"""Finding finished deals in a history, without replaying all that came before them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

from zole import evolve
from zole.codec import Json
from zole.events import DealFinished, DealStarted, Event
from zole.instants import Instant
from zole.sight import result_view
from zole.state import Result, Table
from zole.terms import Pules
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.views import explained_result
from zole_service.problems import ProblemError

_NEAR_EVENTS = 256


class FinishedDeal(NamedTuple):
    """A finished deal, and its place in its table's history.

    `seq` is that of its last event, and `head` a hash that covers all of its events.
    """

    table: str
    seq: int
    head: str
    at: Instant
    result: Json


class _Ending(NamedTuple):
    """A deal's last event, and a table that is right about that deal alone."""

    seq: int
    head: str
    at: Instant
    table: Table
    result: Result

    def as_deal(self, table_id: str) -> FinishedDeal:
        return FinishedDeal(table_id, self.seq, self.head, self.at, result_view(self.result))


def finished_deal(tables: Tables, loaded: Loaded, number: int) -> FinishedDeal:
    return _find(tables, loaded, number).as_deal(loaded.id)


def finished_deals(tables: Tables, loaded: Loaded, after: int = 0) -> Iterator[FinishedDeal]:
    """Those that began after that event."""
    return (ending.as_deal(loaded.id) for ending in _endings(tables, loaded, after))


def explained_deal(tables: Tables, loaded: Loaded, number: int) -> Json:
    """A deal's result with its payments' parts, as `last_result` had it when it was the latest."""
    ending = _find(tables, loaded, number)
    result = replace(ending.result, pules_before=_pules_before(tables, loaded, ending.seq))
    return explained_result(result, ending.table)


def _find(tables: Tables, loaded: Loaded, number: int) -> _Ending:
    table = loaded.table
    if not 1 <= number <= table.deals_started:
        detail = f"There is no such deal: this table has begun {table.deals_started}."
        raise ProblemError(404, "deal_not_found", detail)
    if table.deal is not None and table.deal.number == number:
        detail = f"Deal {number} is still being played. Ask again when it has finished."
        raise ProblemError(409, "deal_not_finished", detail)
    for ending in _endings(tables, loaded, _shortly_before(tables, loaded, number)):
        if ending.result.deal.number == number:
            return ending
        if ending.result.deal.number > number:
            break
    raise ProblemError(409, "deal_voided", f"Deal {number} was voided, so it has no result.")


def _endings(tables: Tables, loaded: Loaded, after: int) -> Iterator[_Ending]:
    # A deal's cards and result follow from its own events and the table's options.
    table = evolve(None, loaded.table.created)
    events = _events(tables, loaded, after)
    for seq, head, at, event in dropwhile(lambda x: not isinstance(x[3], DealStarted), events):
        table = evolve(table, event, at)
        if isinstance(event, DealFinished) and table.last_result:
            yield _Ending(seq, head, at, table, table.last_result)


def _pules_before(tables: Tables, loaded: Loaded, seq: int) -> Pules:
    """The pules that were open before that event: those that the last deal to finish left."""
    for end in range(seq - 1, 0, -_NEAR_EVENTS):
        start = max(0, end - _NEAR_EVENTS)
        events = islice(_events(tables, loaded, start), end - start)
        if left := [event.pules for *_, event in events if isinstance(event, DealFinished)]:
            return left[-1]
    return Pules(0, (0,) * len(loaded.table.seats))


def _shortly_before(tables: Tables, loaded: Loaded, number: int) -> int:
    """An event before that deal's first, and near it."""
    low, high = 0, loaded.head.seq
    while high - low > _NEAR_EVENTS:
        middle = (low + high) // 2
        starts = (e.deal for *_, e in _events(tables, loaded, middle) if isinstance(e, DealStarted))
        if next(starts, number + 1) <= number:
            low = middle
        else:
            high = middle
    return low


def _events(
    tables: Tables, loaded: Loaded, after: int
) -> Iterator[tuple[int, str, Instant, Event]]:
    for commit in tables.streams.commits(loaded.id, loaded.head.seq, after):
        for seq, event in commit.events():
            if seq > after:
                yield seq, commit.head.hash, commit.head.at, event
