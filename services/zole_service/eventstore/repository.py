"""The one path of every change to any aggregate: load, decide, append."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import structlog

from zole import ZoleError
from zole.instants import Instant
from zole_service.eventstore.aggregate import Aggregate, C, S
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.eventstore.archived_streams import ArchivedStreams
from zole_service.eventstore.effects import Effects
from zole_service.eventstore.entries import announced_entry
from zole_service.eventstore.envelope import Commit, Head, Record, make_commit
from zole_service.eventstore.errors import (
    UNREADABLE,
    DamagedHistoryError,
    QuarantinedError,
    TamperedError,
)
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.index import Index
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.rows import Rows
from zole_service.eventstore.snapshots import Snapshot
from zole_service.eventstore.subscriptions import Subscriptions
from zole_service.eventstore.tags import Tags
from zole_service.feature_list import Features
from zole_service.problems import ProblemError, not_found
from zole_service.recent import Recent
from zole_service.redis import layout
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client
from zole_service.retries import retry
from zole_service.work import count_work

CACHE_SIZE = 1_000
_RECENT_COMMITS = 256  # Of all histories together.
_TIME_KEEPS_SECONDS = 0.1
_LOAD_WORK = 5  # A load costs about as much as reading so many events.
_SNAPSHOT_EVERY = 256  # Events.

_log = structlog.get_logger()


class Current(NamedTuple, Generic[S]):
    """An aggregate as it stood at `now`, by Redis's clock."""

    id: str
    state: S
    head: Head
    now: Instant


L = TypeVar("L", bound=Current[Any])


class _Reading(NamedTuple):
    """Redis's time, and when by this process's clock it was asked for and came."""

    now: Instant
    asked: float
    answered: float


class Repository(Generic[C, L]):
    """Loads one kind of aggregate as `L`, and changes it with commands `C`. Subclass it."""

    aggregate: ClassVar[Aggregate[Any, Any]]
    loaded_type: ClassVar[Any] = Current  # `L`, where that is a subclass of `Current`.

    def __init__(
        self, client: Client, keyring: Keyring, now: Now, followers: Followers, files: ArchiveFiles
    ) -> None:
        self.kind, self.client, self.now = self.aggregate.keys.kind, client, now
        self.streams = ArchivedStreams(client, keyring, self.aggregate, files)
        self.index = Index(client, self.aggregate.keys)
        self.tags = Tags(client, self.aggregate, self.streams)
        self.rows = Rows(client, keyring, self.aggregate)
        self.subscriptions = Subscriptions(client, self.aggregate.keys)
        self.effects = Effects(self.aggregate, followers, self.rows)
        self._keyring = keyring
        self._loaded: Callable[..., L] = self.loaded_type
        self._cache: Recent[str, Snapshot] = Recent(CACHE_SIZE)
        # By id and hash, with the state after each. One may not have been stored.
        self._recent: Recent[tuple[str, str], tuple[Commit, Any]] = Recent(_RECENT_COMMITS)
        self._reading = _Reading(0, float("-inf"), 0)

    def load(self, id: str) -> L:
        """The aggregate now. Raises the 404 problem if there is none."""
        if (loaded := self.load_if_any(id)) is None:
            raise not_found(self.kind)
        return loaded

    def load_if_any(self, id: str) -> L | None:
        loaded = self.load_or_new(id)
        return loaded if loaded.head.seq else None

    def load_or_new(self, id: str) -> L:
        """With the state None, if there is no such history yet."""
        return self._load(id, None)[0]

    def as_known(self, id: str) -> L | None:
        """As this process last saw it, with no round trip. None unless it also knows the time."""
        known, reading, moment = self._cache.get(id), self._reading, time.monotonic()
        # On a cluster, the last reading of the time may be of another node's clock.
        if known is None or moment - reading.asked > _TIME_KEEPS_SECONDS or self.client.is_cluster:
            return None
        # Never ahead of Redis's clock, and behind it by no more than that reading's round trip.
        now = self.now.adjust(reading.now + int((moment - reading.answered) * 1000))
        return self._loaded(id, *known, max(now, known.head.at))

    def announced(self, id: str, announcement: bytes) -> L | None:
        """As it was after the commit that an append announced. None if that takes a load."""
        has_replicas = self.client.has_replicas  # First, since other threads may run meanwhile.
        entry, known = announced_entry(announcement), self._cache.get(id)
        if entry is None or known is None:
            return None
        if known.head.hash == entry.head.hex():
            return self._loaded(id, *known, known.head.at)
        if has_replicas:  # They may not have it yet, and a load waits until they do.
            return None
        own = self._recent.get((id, entry.head.hex()))
        try:
            commit = own[0] if own else self.streams.unpack(id, entry)
        except TamperedError:
            return None
        if commit.prev != known.head.hash:
            return None
        state = own[1] if own else self._apply(known.state, commit, commit.head.seq)
        self._recent.put((id, commit.head.hash), (commit, state))
        self._cache.put(id, Snapshot(state, commit.head))
        return self._loaded(id, state, commit.head, commit.head.at)

    def load_readable(self, ids: Iterable[str]) -> Iterator[L]:
        """Those that exist and can be read. Each that cannot is named in the log."""
        for id in ids:
            count_work(_LOAD_WORK)
            try:
                if (loaded := self.load_if_any(id)) is not None:
                    yield loaded
            except QuarantinedError:
                continue
            except UNREADABLE as error:
                _log.warning("history_skipped", **{self.kind: id}, finding=str(error))

    def replay(self, id: str, until: int | None = None) -> L:
        """As it was after that event, or the last, with no snapshot or cache. `now` is its time."""
        until, state = until or self.streams.last_seq(id), None
        for commit in self.streams.commits(id, until):
            state = self._apply(state, commit, until)
        if state is None:
            raise not_found(self.kind)
        head = Head(until, commit.records()[until - commit.first_seq].hash, commit.head.at)
        return self._loaded(id, state, head, head.at)

    def records_since(self, latest: L, seq: int, hash: str) -> list[Record] | None:
        """The events after that one, if this process has just written or read them all.

        That spares a live reader a round trip. They are found by hash, back from `latest`.
        """
        records: list[Record] = []
        head = latest.head.hash
        while head != hash:
            if (found := self._recent.get((latest.id, head))) is None:
                return None
            records[:0], head = found[0].records(), found[0].prev
        return records if latest.head.seq - len(records) == seq else None

    def new_id(self, key: IdempotencyKey | None) -> str:
        """A repeated creation must meet its first try, so the key picks the shard."""
        return layout.new_id_in((key.digest if key else os.urandom(1))[0] % layout.SHARDS)

    def create(
        self,
        command: Callable[[Instant], C],
        key: IdempotencyKey | None = None,
        id: str | None = None,
    ) -> L:
        """Start a history with this command. If `id` is given and exists, return that one."""
        id = id or self.new_id(key)

        def first(loaded: L) -> C | None:
            return None if loaded.head.seq else command(loaded.now)

        return self.change(id, first, key and key._replace(creates=True), may_be_new=True)

    def change(
        self,
        id: str,
        command: Callable[[L], C | None],
        key: IdempotencyKey | None = None,
        *,
        may_be_new: bool = False,
        try_cached: bool = False,
    ) -> L:
        """Carry out the command that is given for the latest state, and return the state after.

        `command` is asked again whenever someone else got in first. It may raise, or return None to
        change nothing. A request whose key was accepted before is not carried out twice. A history
        that `may_be_new` has the state None until its first event.

        `try_cached` saves the load if the state that this process last saw is still the latest.
        """
        if try_cached and (known := self.as_known(id)):
            with suppress(ZoleError, ProblemError):  # A refusal here could be out of date.
                given = command(known)
                changed = None if given is None else self._try(known, given, key)
                if changed and changed.head != known.head:
                    return changed

        def attempt() -> L | None:
            loaded, remembered = self._load(id, key)
            if key and key.creates:
                remembered = self.streams.remembered(layout.shard_of(id), key)
            if not (loaded.head.seq or may_be_new):
                raise not_found(self.kind)
            if key and remembered:
                made_first = key.recall(remembered)
                return self.load(made_first) if made_first else loaded
            given = command(loaded)
            return loaded if given is None else self._try(loaded, given, key)

        return retry(attempt, self.kind)

    def wants_snapshot(self, before: Snapshot | None, after: Snapshot) -> bool:
        state, head = before or (None, Head())
        is_due = head.seq // _SNAPSHOT_EVERY != after.head.seq // _SNAPSHOT_EVERY
        return is_due or self.aggregate.wants_snapshot(state, after.state)

    def on_stored(self, command: C) -> None:
        """For metrics. Anything that must not be lost belongs in a follower."""

    def _try(self, loaded: L, command: C, key: IdempotencyKey | None) -> L | None:
        """None if someone else got in first, perhaps with a copy of this request."""
        id, before, head, now = loaded
        events, state = self.aggregate.carry_out(before, command, now)
        if not events:
            return loaded
        commit = make_commit(
            self.aggregate.events, id, head, now, command.by, events, self._keyring.signing_key
        )
        after = Snapshot(state, commit.head)
        plan = self.effects.of_change(id, before, state, commit.head, commit.types)
        if self.aggregate.has_tags:
            plan["tag"] = self.tags.members(enumerate(events, commit.first_seq), commit)
        snapshot = after if self.wants_snapshot(Snapshot(before, head), after) else None
        # Before the append, whose announcement can be heard before its answer.
        self._recent.put((id, commit.head.hash), (commit, state))
        appended = self.streams.append(
            commit, plan, snapshot, key, self.aggregate.permit_of(command)
        )
        if appended.outcome != "stored":
            return None
        self._cache.put(id, after)
        self.on_stored(command)
        return self._loaded(id, *after, now)

    def _load(self, id: str, key: IdempotencyKey | None) -> tuple[L, bytes | None]:
        if not layout.is_id(id):
            return self._loaded(id, None, Head(), 0), None
        asked = time.monotonic()
        tail = self.streams.tail(id, self._cache.get(id), key)
        self._reading = _Reading(tail.now, asked, time.monotonic())
        state, head = tail.base or (None, Head())
        for commit in tail.commits:
            state, head = self._apply(state, commit, commit.head.seq), commit.head
            self._recent.put((id, commit.head.hash), (commit, state))
        if state is not None:
            self._cache.put(id, Snapshot(state, head))
        # Times in a history never go backwards, even if a new primary's clock is behind.
        return self._loaded(
            id, state, head, max(self.now.adjust(tail.now), head.at)
        ), tail.remembered

    def _apply(self, state: Any, commit: Commit, until: int) -> Any:
        for seq, event in commit.events():
            if seq > until:
                break
            try:
                state = self.aggregate.evolve(state, event, commit.head.at)
            except (ZoleError, LookupError, ValueError, TypeError, AttributeError) as error:
                finding = "this release cannot apply this event to those before it"
                raise DamagedHistoryError(self.kind, commit.id, seq, finding) from error
        return state


def repositories(features: Features) -> list[type[Repository[Any, Any]]]:
    return features.subclasses("repositories", Repository)
