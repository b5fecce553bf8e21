"""Followers: the only way in which one aggregate's events affect anything else.

The append that stores an event also records, in the same Lua call, that its followers are owed
it. They get it at least once, and perhaps in two processes at once, so their effects must be
idempotent. A `Follower` reads all shards' outboxes in batches, which suits what must be quick or
in one order. A `StreamFollower` takes each history at its own pace, so that one that keeps failing
holds up no other.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.feature_list import Features
from zole_service.redis import layout
from zole_service.redis.locks import locked
from zole_service.redis.protocol import Client

_LOCK_SECONDS = 30
# Longer than any task is tried for, so that a stray job finds nothing to do again.
_KEEP_SECONDS = 2 * 24 * 3600

Follows: TypeAlias = Mapping[Aggregate[Any, Any], Collection[str]]


class Follower(NamedTuple):
    """A reader of the outboxes.

    `run(env, commits)` gets the commits that hold any of the event types in `follows`.

    Each history's come in order. If it raises, it is given the same ones again. It starts where the
    outboxes do, so a new follower must find older events by itself. `between(env)` is for such
    work: it is called after each batch and each second, and says whether it has more to do.
    `follows` can be a function of the features, where other features say what is followed.
    """

    name: str
    follows: Follows | Callable[[Features], Follows]
    run: Callable[[Any, list[Commit]], None]
    between: Callable[[Any], bool] | None = None
    # Lets a batch gather. Every follower wakes for every move, also those that it skips.
    pause_seconds: float = 0.25
    reads_imports: bool = True

    def types(self, features: Features) -> Follows:
        return self.follows(features) if callable(self.follows) else self.follows


class StreamFollower(NamedTuple):
    """A follower that runs as one job for each history.

    `run(env, task)` is a job for one history that has a new event of one of the `types`.

    It returns the last `seq` that it has dealt with, or None to be run again after a backoff.
    `batch`, `enabled` and `threads` are as in a `Task`.
    """

    name: str
    aggregate: Aggregate[Any, Any]
    types: frozenset[str]
    run: Callable[[Any, ScheduledTask], int | None]
    queue: str
    batch: int = 1
    enabled: Callable[[Any], bool] = lambda settings: True
    reads_imports: bool = True
    threads: int = 0


class Followers:
    """The followers of all features."""

    def __init__(self, features: Features, is_on: Callable[[StreamFollower], bool]) -> None:
        self.of_outboxes = features.collect("followers", Follower)
        self.of_streams = features.collect("followers", StreamFollower)
        self._followed = [each.types(features) for each in self.of_outboxes]
        self._is_on = is_on

    def waking(self, aggregate: Aggregate[Any, Any]) -> list[StreamFollower]:
        return [
            each for each in self.of_streams if each.aggregate is aggregate and self._is_on(each)
        ]

    def outbox_types(self, aggregate: Aggregate[Any, Any]) -> set[str]:
        return {name for each in self._followed for name in each.get(aggregate, ())}


class StreamPosition:
    """How far a `StreamFollower` has read one history, where its effects do not record that."""

    def __init__(self, client: Client, task: ScheduledTask) -> None:
        self._client = client
        self._key = layout.key_of(task.id, f"{task.name}-position")
        self._lock = layout.key_of(task.id, f"{task.name}-lock")

    @contextmanager
    def alone(self) -> Iterator[bool]:
        """Whether no other job is at work. A slow one can outlast its lease."""
        with locked(self._client, self._lock, _LOCK_SECONDS) as is_alone:
            yield is_alone

    def read(self) -> int:
        return int(self._client.get(self._key) or 0)

    def save(self, seq: int, *, is_over: bool = False) -> None:
        self._client.set(self._key, seq, ex=_KEEP_SECONDS if is_over else None)
