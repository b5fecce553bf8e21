"""Lists of aggregates. Each shard has a sorted set of `list|time|id`, which the append keeps exact.

A query merges one range of each shard, so it costs the same however long the lists are.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from zole.instants import Instant
from zole_service.eventstore.keys import AggregateKeys
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.work import count_work


class Listing(NamedTuple):
    """An aggregate's place in one list."""

    at: Instant
    id: str

    @property
    def cursor(self) -> str:
        return f"{self.at:015}|{self.id}"

    def member(self, name: str) -> str:
        return f"{name}|{self.cursor}"

    @classmethod
    def from_cursor(cls, cursor: str) -> "Listing":
        at, _, id = cursor.partition("|")
        return cls(int(at), id)


class Index:
    """Reads the lists of one kind of aggregate."""

    def __init__(self, client: Client, keys: AggregateKeys) -> None:
        self._client, self._keys = client, keys

    def page(
        self, name: str, limit: int, after: Listing | None = None, *, newest_first: bool = False
    ) -> list[Listing]:
        """Up to `limit` places of a list, from just past `after`."""
        # "}" is the character after "|", so these two enclose the list.
        start, stop = f"[{name}|", f"({name}}}"
        if newest_first:
            start, stop = stop, start
        if after is not None:
            start = f"({name}|{after.cursor}"
        pipeline = self._client.pipeline(transaction=False)
        for shard in range(layout.SHARDS):
            key = self._keys.index(shard)
            pipeline.zrange(key, start, stop, desc=newest_first, bylex=True, offset=0, num=limit)
        members = islice(heapq.merge(*pipeline.execute(), reverse=newest_first), limit)
        parts = (member.decode().split("|") for member in members)
        return [Listing(int(at), id) for _, at, id in parts]

    def walk(
        self,
        name: str,
        after: Listing | None = None,
        *,
        newest_first: bool = False,
        page: int = 100,
    ) -> Iterator[Listing]:
        """The whole of a list, from just past `after`."""
        while found := self.page(name, page, after, newest_first=newest_first):
            count_work(len(found))
            yield from found
            if len(found) < page:
                return
            after = found[-1]

    def members_by_id(self, shard: int, id: str = "*") -> dict[str, set[str]]:
        """All that a shard's index holds, of one id or of every one."""
        members: dict[str, set[str]] = defaultdict(set)
        for stored, _ in self._client.zscan_iter(self._keys.index(shard), f"*{id}", 2_000):
            name = stored.decode(errors="surrogateescape")
            members[name.rpartition("|")[2]].add(name)
        return members

    def remove(self, shard: int, members: Collection[str]) -> None:
        if members:
            stored = (name.encode(errors="surrogateescape") for name in members)
            self._client.zrem(self._keys.index(shard), *stored)

    def count(self, name: str) -> int:
        pipeline = self._client.pipeline(transaction=False)
        for shard in range(layout.SHARDS):
            pipeline.zlexcount(self._keys.index(shard), f"[{name}|", f"({name}}}")
        return int(sum(pipeline.execute()))
