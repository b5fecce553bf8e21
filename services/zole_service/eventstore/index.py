"""Lists of aggregates. Each shard has a sorted set of `list|time|id`, which the append keeps exact.

A query merges one range of each shard, so it costs the same however long the lists are.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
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
        order = ("BYLEX", "REV") if newest_first else ("BYLEX",)

        def read(shards: Sequence[int], most: int) -> dict[int, list[bytes]]:
            rest = start, stop, *order, "LIMIT", 0, most
            commands = [("ZRANGE", self._keys.index(shard), *rest) for shard in shards]
            return dict(zip(shards, self._client.execute_many(commands), strict=True))

        def merged() -> list[bytes]:
            return sorted(chain(*found.values()), reverse=newest_first)[:limit]

        # Ids spread evenly, so few shards hold more of a page than this. Those are read again.
        share = min(limit, 2 * limit // layout.SHARDS + 5)
        found = read(range(layout.SHARDS), share)
        members = merged()
        on_page = set(members) if share < limit else set()
        if cut := [s for s, own in found.items() if len(own) == share and own[-1] in on_page]:
            found |= read(cut, limit)
            members = merged()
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
