"""The schedule of tasks: an append writes their due times, and the clock leases them."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from zole.instants import Instant
from zole_service.eventstore.keys import schedule_keys
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


FIRST_LEASE_MS = 2_000
LONGEST_LEASE_MS = 60_000
# Clocks look at every shard more often than this, and are told of anything that is due sooner.
ANNOUNCE_WITHIN_MS = 2_000


class ScheduledTask(NamedTuple):
    """A task to run for the aggregate `id`.

    `seq` says which step it is for, such as a turn's number, so that a late job can tell that it is
    stale. For a task that was woken, it is how far there is work to do.
    """

    id: str
    name: str
    seq: int
    attempt: int = 1


class Due(NamedTuple):
    """When a task is to run, and for which step: see `ScheduledTask`."""

    at: Instant
    seq: int


def member(id: str, task: str) -> str:
    return f"{id}:{task}"


def announcement(id: str, at: Instant) -> str:
    return f"{layout.shard_of(id)} {at}"


class Schedule:
    """Leases, releases and inspects the tasks that are due."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def earliest(self) -> dict[int, Instant]:
        """The next due time of each shard that has one."""
        pipeline = self._client.pipeline(transaction=False)
        for shard in range(layout.SHARDS):
            pipeline.zrange(schedule_keys(shard)[0], 0, 0, withscores=True)
        return {shard: int(first[0][1]) for shard, first in enumerate(pipeline.execute()) if first}

    def lease(
        self, shard: int, now: Instant, limit: int = 200
    ) -> tuple[list[ScheduledTask], Instant | None]:
        """The shard's tasks that are due, and when its next one will be."""
        keys = schedule_keys(shard)
        leased, next_due = _lua.run(
            self._client, "lease", keys, now, limit, FIRST_LEASE_MS, LONGEST_LEASE_MS
        )
        return list(_tasks(leased)), None if next_due is None else int(float(next_due))

    def release(self, tasks: Iterable[ScheduledTask], at: Instant) -> None:
        """Make leased tasks due at that time: they did not fail, so they need no backoff."""
        by_shard: dict[int, list[ScheduledTask]] = defaultdict(list)
        for task in tasks:
            by_shard[layout.shard_of(task.id)].append(task)
        for shard, some in by_shard.items():
            message = layout.DUE_CHANNEL, announcement(some[0].id, at)
            members = (member(task.id, task.name) for task in some)
            _lua.run(self._client, "release", schedule_keys(shard), at, *message, *members)

    def ids_with(self, task: str) -> Iterator[str]:
        """Each aggregate that has this task, now or later."""
        for shard in range(layout.SHARDS):
            for name, _ in self._client.zscan_iter(schedule_keys(shard)[0], f"*:{task}", 500):
                yield name.decode().partition(":")[0]

    def lags(self, now: Instant) -> dict[str, int]:
        """For each task that is behind, about how long its oldest task has been due."""
        lags: dict[str, int] = {}
        for shard in range(layout.SHARDS):
            for name, at, tries in _lua.run(
                self._client, "backlog", schedule_keys(shard), now, 200
            ):
                task = name.decode().partition(":")[2]
                lag = now - int(float(at)) + _leased_for(int(tries))
                lags[task] = max(lag, lags.get(task, 0))
        return lags

    def is_pending(self, id: str, task: str) -> bool:
        due = schedule_keys(layout.shard_of(id))[0]
        return self._client.zscore(due, member(id, task)) is not None

    def wake(self, task: str, seqs: Mapping[str, int], now: Instant) -> None:
        """Make the task due for each id. It stays so until `caught_up` reaches that id's `seq`."""
        calls = [
            (
                schedule_keys(layout.shard_of(id)),
                (member(id, task), seq, now, layout.DUE_CHANNEL, announcement(id, now)),
            )
            for id, seq in seqs.items()
        ]
        _lua.run_many(self._client, "wake", calls)

    def caught_up(self, id: str, task: str, seq: int, now: Instant) -> None:
        """Record that a woken task has done its work up to `seq`."""
        keys = schedule_keys(layout.shard_of(id))
        message = layout.DUE_CHANNEL, announcement(id, now)
        _lua.run(self._client, "caught_up", keys, member(id, task), seq, now, *message)

    def drop(self, id: str, *tasks: str) -> None:
        """Take these tasks off the schedule, however much work they had left."""
        for task in tasks:
            self.caught_up(id, task, sys.maxsize, now=0)


def _leased_for(attempts: int) -> int:
    """How far that many leases have pushed a due time."""
    growing = [min(FIRST_LEASE_MS << n, LONGEST_LEASE_MS) for n in range(min(attempts, 20))]
    return sum(growing) + (attempts - len(growing)) * LONGEST_LEASE_MS


def _tasks(leased: Iterable[tuple[bytes, bytes, int]]) -> Iterable[ScheduledTask]:
    for name, mark, attempt in leased:
        id, _, task = name.decode().partition(":")
        yield ScheduledTask(id, task, int(mark), attempt)
