"""Reading the outboxes: one stream a shard, with a copy of each commit that a `Follower` wants."""

from collections.abc import Iterator
from itertools import chain

import structlog

from zole.instants import Instant
from zole_service.eventstore.chains import Entry
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.followers import Follower, Followers
from zole_service.eventstore.keys import outbox_key
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.parts import Parts
from zole_service.redis import layout
from zole_service.redis.protocol import Client, RawEntry
from zole_service.redis.scripts import Scripts

_BATCH = 256
_START = b"0-0"
_SHARDS = range(layout.SHARDS)
_SHARD_OF = {outbox_key(shard).encode(): shard for shard in _SHARDS}

_lua = Scripts(__file__)
_log = structlog.get_logger()


class OutboxReader:
    """Gives one follower its commits. Its positions are stored only by `save`."""

    def __init__(self, parts: Parts, follower: Follower) -> None:
        self._parts, self._follower = parts, follower
        self._client = parts.get(Client)
        self._positions: list[bytes] = []
        self._unsaved: set[int] = set()
        self.is_behind = False
        follows = follower.types(parts.get(Features))
        self._sources = {
            kind.aggregate.keys.kind: (
                parts.get(kind).streams,
                frozenset(follows[kind.aggregate]),
            )
            for kind in repositories(parts.get(Features))
            if kind.aggregate in follows
        }

    def step(self, wait_ms: int | None = None) -> bool:
        """Run the follower on one batch. False if there was nothing to do."""
        # After any failure, start again from what is stored: a failover may have lost entries.
        positions, self._positions = self._positions or self._stored_positions(), []
        found = self._read(positions, None if self.is_behind else wait_ms)
        if found and self._client.has_replicas:
            for shard in found:  # Nothing is built on until the replicas have it.
                self._client.replicated(outbox_key(shard), "XLEN", outbox_key(shard))
        if commits := [
            c for entries in found.values() for _, e in entries for c in self._commits(e)
        ]:
            self._parts.bind(self._follower.run)(commits)
        for shard, entries in found.items():
            positions[shard] = entries[-1][0]
        self._positions = positions
        self._unsaved.update(found)
        has_more = self._follower.between and self._parts.bind(self._follower.between)()
        self.is_behind = bool(has_more) or any(len(each) == _BATCH for each in found.values())
        return bool(found or has_more)

    def save(self) -> None:
        names = [each.name for each in self._parts.get(Followers).of_outboxes]
        calls = {
            shard: ((outbox_key(shard), _positions_key(shard)), (self._follower.name, at, *names))
            for shard, at in enumerate(self._positions)
            if shard in self._unsaved
        }
        stored = _lua.run_many(self._client, "save_position", list(calls.values()))
        for shard, position in zip(calls, stored, strict=True):
            self._positions[shard] = position
            self._unsaved.remove(shard)

    def catch_up(self) -> None:
        while self.step():
            pass
        self.save()

    def unread(self) -> Iterator[Commit]:
        """The commits past the stored positions. It only reads."""
        positions = self._stored_positions()
        while found := self._read(positions, None):
            for shard, entries in found.items():
                positions[shard] = entries[-1][0]
                yield from (commit for _, fields in entries for commit in self._commits(fields))
            if all(len(entries) < _BATCH for entries in found.values()):
                return

    def oldest_unread(self) -> Instant | None:
        """When the oldest entry past the stored positions was written."""
        found = self._read(self._stored_positions(), None, count=1).values()
        return min((int(entries[0][0].partition(b"-")[0]) for entries in found), default=None)

    def _stored_positions(self) -> list[bytes]:
        pipeline = self._client.pipeline(transaction=False)
        for shard in _SHARDS:
            pipeline.hget(_positions_key(shard), self._follower.name)
        return [position or _START for position in pipeline.execute()]

    def _read(
        self, positions: list[bytes], wait_ms: int | None, count: int = _BATCH
    ) -> dict[int, list[RawEntry]]:
        if not self._client.is_cluster:
            found = self._client.xread(dict(zip(_SHARD_OF, positions, strict=True)), count, wait_ms)
            return {_SHARD_OF[key]: entries for key, entries in found}
        pipeline = self._client.pipeline(transaction=False)  # No one command may span slots.
        for key, position in zip(_SHARD_OF, positions, strict=True):
            pipeline.xrange(key, b"(" + position, "+", count)
        return {
            shard: [(id, [*chain(*fields.items())]) for id, fields in entries]
            for shard, entries in enumerate(pipeline.execute())
            if entries
        }

    def _commits(self, fields: list[bytes]) -> list[Commit]:
        """An entry with no body stands for a whole history that was imported."""
        try:
            _, head, _, mac, _, body, _, subject = fields  # As effects.lua writes them.
            kind, id, seq, *types = subject.decode().split()
            streams, wanted = self._sources.get(kind, (None, frozenset()))
            if streams is None or (types and wanted.isdisjoint(types)):
                return []
            if body:
                return [streams.unpack(id, Entry(int(seq), head, mac, body))]
            if not self._follower.reads_imports:
                return []
            return [c for c in streams.commits(id, int(seq)) if not wanted.isdisjoint(c.types)]
        except (*UNREADABLE, ValueError) as error:
            _log.error("outbox_entry_skipped", follower=self._follower.name, error=str(error))
            return []


def _positions_key(shard: int) -> str:
    return layout.in_shard(shard, "outbox-positions")
