"""The one path of every change: load, decide, append. People, bots and timeouts all take it."""

import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from zole import ZoleError, evolve
from zole.commands import SEEDS_PER_COMMAND, Action, Command, CreateTable, Move
from zole.deciding import carry_out
from zole.instants import Instant
from zole.shuffle import Seed, entropy_digest
from zole.state import Table
from zole.terms import Actor
from zole_service.eventstore.effects import plan_effects
from zole_service.eventstore.envelope import Head, make_commit
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.schedule import Feed
from zole_service.eventstore.snapshots import Snapshot
from zole_service.eventstore.streams import Appended, Streams
from zole_service.metrics import MOVES
from zole_service.problems import ProblemError, no_such_table
from zole_service.redis import layout

CACHED_TABLES = 1_000
_ATTEMPTS = 30
_TIME_KEEPS_SECONDS = 0.1
_SNAPSHOT_EVERY = 256  # Events, at a table that gets that many without a new deal.


class Loaded(NamedTuple):
    """A table as it stood at `now`, by Redis's clock."""

    id: str
    table: Table
    head: Head
    now: Instant


class Order(NamedTuple):
    """A command before the store gives it a time and seeds. `entropy` is the sender's own text."""

    action: Action
    by: Actor
    entropy: str | None = None
    turn: int | None = None
    deal: int | None = None


class _Reading(NamedTuple):
    """Redis's time, and when by this process's clock it was asked for and came."""

    now: Instant
    asked: float
    answered: float


class Tables:
    def __init__(
        self,
        streams: Streams,
        keyring: Keyring,
        feeds: Collection[Feed],
        redis_time: Callable[[], Instant],
        adjust_time: Callable[[Instant], Instant],
    ) -> None:
        self._streams = streams
        self._keyring = keyring
        self._feeds = feeds
        self._redis_time = redis_time
        self._adjust_time = adjust_time
        self._cache: OrderedDict[str, Snapshot] = OrderedDict()
        self._cache_lock = threading.Lock()
        self._reading = _Reading(0, float("-inf"), 0)

    def load(self, table_id: str) -> Loaded:
        """The table now. Raises the 404 problem if there is none."""
        return self._load(table_id, None)[0]

    def load_at(self, table_id: str, seq: int) -> Loaded:
        """The table as it was after that event, replayed from the first. `now` is its time."""
        table = None
        for commit in self._streams.commits(table_id, until=seq):
            for event in commit.events()[: seq - commit.first_seq + 1]:
                table = evolve(table, event, commit.head.at)
        if table is None:
            raise no_such_table()
        head = Head(seq, commit.records()[seq - commit.first_seq].hash, commit.head.at)
        return Loaded(table_id, table, head, head.at)

    def create(
        self,
        order: Callable[[Instant], Order],
        request: Request | None = None,
        table_id: str | None = None,
    ) -> Loaded:
        """Make a table from a `CreateTable`. If `table_id` is given and exists, return that one."""
        if table_id is None:
            table_id = table_id_for(request)
        shard = layout.shard_of(table_id)
        if request and (remembered := self._streams.remembered_creation(shard, request)):
            return self.load(request.recall(remembered))
        now = self._adjust_time(self._redis_time())
        creation = order(now)
        if not isinstance(creation.action, CreateTable):
            raise TypeError("a table is made by CreateTable")
        made, appended = self._try(table_id, None, now, creation, request)
        if request and appended.outcome == "repeat":
            return self.load(request.recall(appended.remembered))
        return made if appended.outcome == "stored" else self.load(table_id)

    def change(
        self,
        table_id: str,
        order: Callable[[Loaded], Order | None],
        request: Request | None = None,
    ) -> Loaded:
        """Carry out the order that is given for the table's latest state, and return it after.

        `order` is asked again whenever someone else got in first. It may raise, or return None to
        change nothing. A request that was accepted before is not carried out twice.
        """
        for _ in range(_ATTEMPTS):
            loaded, remembered = self._load(table_id, request)
            if request and remembered:
                request.recall(remembered)
                return loaded
            if (given := order(loaded)) is None:
                return loaded
            changed, appended = self._try(table_id, loaded, loaded.now, given, request)
            if appended.outcome == "stored":
                return changed
        raise ProblemError(
            503, "table_busy", "This table is very busy. Try again.", headers={"Retry-After": "1"}
        )

    def change_as_known(
        self, table_id: str, order: Callable[[Loaded], Order], request: Request | None
    ) -> Loaded | None:
        """Try the order on the table as this process last saw it, which saves a round trip.

        The append stores it only if that is still the latest state. None means that nothing was
        stored, and that `change` must give the answer: a refusal here could be out of date.
        """
        known, reading, moment = self._cache.get(table_id), self._reading, time.monotonic()
        if known is None or moment - reading.asked > _TIME_KEEPS_SECONDS:
            return None
        # Never ahead of Redis's clock, and behind it by no more than that reading's round trip.
        now = self._adjust_time(reading.now + int((moment - reading.answered) * 1000))
        loaded = Loaded(table_id, known.table, known.head, max(now, known.head.at))
        with suppress(ZoleError, ProblemError):
            changed, appended = self._try(table_id, loaded, loaded.now, order(loaded), request)
            if appended.outcome == "stored" and changed.head != known.head:
                return changed
        return None

    def _try(
        self,
        table_id: str,
        loaded: Loaded | None,
        now: Instant,
        order: Order,
        request: Request | None,
    ) -> tuple[Loaded, Appended]:
        before, head = (loaded.table, loaded.head) if loaded else (None, Head())
        seeds = tuple(Seed.of(os.urandom(32)) for _ in range(SEEDS_PER_COMMAND))
        entropy = None if order.entropy is None else entropy_digest(order.entropy)
        command = Command(order.action, order.by, now, seeds, entropy, order.turn, order.deal)
        draft = carry_out(before, command)
        if not draft.events:
            return Loaded(table_id, draft.table, head, now), Appended("stored")

        commit = make_commit(table_id, head, now, order.by, draft.events, self._keyring.signing_key)
        after = Snapshot(draft.table, commit.head)
        plan = plan_effects(before, after.table, commit, self._feeds)
        snapshot = after if _is_milestone(before, head, after) else None
        appended = self._streams.append(commit, plan, snapshot, request)
        if appended.outcome == "stored":
            self._remember(table_id, after)
            if isinstance(order.action, Move):
                MOVES.labels(order.by.kind).inc()
        return Loaded(table_id, after.table, after.head, now), appended

    def _load(self, table_id: str, request: Request | None) -> tuple[Loaded, bytes | None]:
        if not layout.is_id(table_id):
            raise no_such_table()
        asked = time.monotonic()
        tail = self._streams.tail(table_id, self._cache.get(table_id), request)
        self._reading = _Reading(tail.now, asked, time.monotonic())
        table, head = tail.base or (None, Head())
        for commit in tail.commits:
            for event in commit.events():
                table = evolve(table, event, commit.head.at)
            head = commit.head
        if table is None:
            raise no_such_table()
        self._remember(table_id, Snapshot(table, head))
        # Times in a history never go backwards, even if a new primary's clock is behind.
        now = max(self._adjust_time(tail.now), head.at)
        return Loaded(table_id, table, head, now), tail.remembered

    def _remember(self, table_id: str, snapshot: Snapshot) -> None:
        with self._cache_lock:
            self._cache[table_id] = snapshot
            self._cache.move_to_end(table_id)
            if len(self._cache) > CACHED_TABLES:
                self._cache.popitem(last=False)


def table_id_for(request: Request | None) -> str:
    """A new id. A repeated creation must meet its first try, so the key picks the shard."""
    return layout.new_table_id((request.key if request else os.urandom(1))[0] % layout.SHARDS)


def _is_milestone(before: Table | None, head: Head, after: Snapshot) -> bool:
    return (
        (before.deals_started if before else 0) != after.table.deals_started
        or after.table.status == "closed"
        or head.seq // _SNAPSHOT_EVERY != after.head.seq // _SNAPSHOT_EVERY
    )
