"""What the service owes each table, and when: the append writes it, and the clock leases it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias, cast

from zole import timing
from zole.instants import Instant
from zole.state import Table
from zole_service.redis import layout
from zole_service.redis.connection import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

# A feed reads a table's new events at its own pace. Any other task is cleared by the next append.
Feed: TypeAlias = Literal["results", "webhook"]
Task: TypeAlias = Literal["bot", "search", "timeout", "wait"] | Feed

FIRST_LEASE_MS = 2_000
LONGEST_LEASE_MS = 60_000
# Clocks look at every shard more often than this, and are told of anything that is due sooner.
ANNOUNCE_WITHIN_MS = 2_000


class Duty(NamedTuple):
    """`mark` is the number of the turn, or for a feed of the last event that it must read."""

    table: str
    task: Task
    mark: int
    attempt: int = 1


class Due(NamedTuple):
    at: Instant
    mark: int


def member(table_id: str, task: Task) -> str:
    return f"{table_id}:{task}"


def announcement(table_id: str, at: Instant) -> str:
    return f"{layout.shard_of(table_id)} {at}"


def duties_of(table: Table) -> dict[Task, Due]:
    """All that follows from the table's state alone."""
    duties: dict[Task, Due] = {}
    turn = table.turns_started
    if (at := timing.automatic_move_due(table)) is not None:
        # Quick moves must not queue behind a bot that thinks.
        quick = table.seats[table.current_turn.seat].bot in (None, "easy")
        duties["bot" if quick else "search"] = Due(at, turn)
    if (at := timing.timeout_due(table)) is not None:
        duties["timeout"] = Due(at, turn)
    if (at := timing.wait_ends(table)) is not None:
        duties["wait"] = Due(at, turn)
    return duties


class Duties:
    def __init__(self, client: Client) -> None:
        self._client = client

    def earliest(self) -> dict[int, Instant]:
        """The next due time of each shard that has one."""
        pipeline = self._client.pipeline(transaction=False)
        for shard in range(layout.SHARDS):
            pipeline.zrange(layout.duties(shard)[0], 0, 0, withscores=True)
        return {shard: int(first[0][1]) for shard, first in enumerate(pipeline.execute()) if first}

    def lease(
        self, shard: int, now: Instant, limit: int = 200
    ) -> tuple[list[Duty], Instant | None]:
        """The shard's duties that are due, and when its next one will be."""
        keys = layout.duties(shard)
        leased, next_due = _lua.run(
            self._client, "lease", keys, now, limit, FIRST_LEASE_MS, LONGEST_LEASE_MS
        )
        return list(_duties(leased)), None if next_due is None else int(float(next_due))

    def release(self, duties: Iterable[Duty], at: Instant) -> None:
        """Make leased duties due at that time: they did not fail, so they need no backoff."""
        by_shard: dict[int, list[Duty]] = defaultdict(list)
        for duty in duties:
            by_shard[layout.shard_of(duty.table)].append(duty)
        for shard, some in by_shard.items():
            message = layout.DUE_CHANNEL, announcement(some[0].table, at)
            members = (member(duty.table, duty.task) for duty in some)
            _lua.run(self._client, "release", layout.duties(shard), at, *message, *members)

    def tables_owed(self, task: Task) -> Iterator[str]:
        """Each table that has this duty, now or later. One may come twice."""
        for shard in range(layout.SHARDS):
            for name, _ in self._client.zscan_iter(layout.duties(shard)[0], f"*:{task}", 500):
                yield name.decode().partition(":")[0]

    def lags(self, now: Instant) -> dict[str, int]:
        """For each task that is behind, about how long its oldest duty has been due."""
        lags: dict[str, int] = {}
        for shard in range(layout.SHARDS):
            for name, at, tries in _lua.run(
                self._client, "backlog", layout.duties(shard), now, 200
            ):
                task = name.decode().partition(":")[2]
                lag = now - int(float(at)) + _leased_for(int(tries))
                lags[task] = max(lag, lags.get(task, 0))
        return lags

    def finish_feed(self, table_id: str, feed: Feed, seq: int, now: Instant) -> None:
        """Record that the feed has dealt with the table's events up to `seq`."""
        keys = layout.duties(layout.shard_of(table_id))
        message = layout.DUE_CHANNEL, announcement(table_id, now)
        _lua.run(self._client, "finish_feed", keys, member(table_id, feed), seq, now, *message)


def _leased_for(attempts: int) -> int:
    """How far that many leases have pushed a due time."""
    growing = [min(FIRST_LEASE_MS << n, LONGEST_LEASE_MS) for n in range(min(attempts, 20))]
    return sum(growing) + (attempts - len(growing)) * LONGEST_LEASE_MS


def _duties(leased: Iterable[tuple[bytes, bytes, int]]) -> Iterable[Duty]:
    for name, mark, attempt in leased:
        table, _, task = name.decode().partition(":")
        yield Duty(table, cast(Task, task), int(mark), attempt)
