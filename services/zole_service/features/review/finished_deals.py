"""Finding finished deals in a history, without replaying all that came before them."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from zole import evolve
from zole.codec import Json
from zole.events import DealFinished, DealStarted, Event
from zole.instants import Instant
from zole.sight import result_view
from zole_service.features.review.env import ReviewEnv
from zole_service.features.tables.repository import Loaded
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


def finished_deal(env: ReviewEnv, loaded: Loaded, number: int) -> FinishedDeal:
    table = loaded.table
    if not 1 <= number <= table.deals_started:
        detail = f"There is no such deal: this table has begun {table.deals_started}."
        raise ProblemError(404, "deal_not_found", detail)
    if table.deal is not None and table.deal.number == number:
        detail = f"Deal {number} is still being played. Ask again when it has finished."
        raise ProblemError(409, "deal_not_finished", detail)
    for deal in finished_deals(env, loaded, _shortly_before(env, loaded, number)):
        if deal.result["deal"] == number:
            return deal
        if deal.result["deal"] > number:
            break
    raise ProblemError(409, "deal_voided", f"Deal {number} was voided, so it has no review.")


def finished_deals(env: ReviewEnv, loaded: Loaded, after: int = 0) -> Iterator[FinishedDeal]:
    """Those that began after that event."""
    # A deal's cards and result follow from its own events and the table's options.
    table = evolve(None, loaded.table.created)
    events = _events(env, loaded, after)
    for seq, head, at, event in dropwhile(lambda x: not isinstance(x[3], DealStarted), events):
        table = evolve(table, event, at)
        if isinstance(event, DealFinished) and table.last_result:
            yield FinishedDeal(loaded.id, seq, head, at, result_view(table.last_result))


def _shortly_before(env: ReviewEnv, loaded: Loaded, number: int) -> int:
    """An event before that deal's first, and near it."""
    low, high = 0, loaded.head.seq
    while high - low > _NEAR_EVENTS:
        middle = (low + high) // 2
        starts = (e.deal for *_, e in _events(env, loaded, middle) if isinstance(e, DealStarted))
        if next(starts, number + 1) <= number:
            low = middle
        else:
            high = middle
    return low


def _events(
    env: ReviewEnv, loaded: Loaded, after: int
) -> Iterator[tuple[int, str, Instant, Event]]:
    for commit in env.tables.streams.commits(loaded.id, loaded.head.seq, after):
        for seq, event in commit.events():
            if seq > after:
                yield seq, commit.head.hash, commit.head.at, event
