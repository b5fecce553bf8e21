"""Finding tables. Each shard has a sorted set of `list|time|table`, which the append keeps exact.

A query merges one range of each shard, so it costs the same however many tables there are.
"""

import heapq
from itertools import islice
from typing import NamedTuple

from zole.instants import Instant
from zole_service.redis import layout
from zole_service.redis.connection import Client


class Listing(NamedTuple):
    """A table's place in one list."""

    at: Instant
    table: str

    @property
    def cursor(self) -> str:
        return f"{self.at:015}|{self.table}"

    @classmethod
    def from_cursor(cls, cursor: str) -> "Listing":
        at, _, table = cursor.partition("|")
        return cls(int(at), table)


class Index:
    def __init__(self, client: Client) -> None:
        self._client = client

    def page(
        self, name: str, limit: int, after: Listing | None = None, *, newest_first: bool = False
    ) -> list[Listing]:
        """Up to `limit` tables of a list, from just past `after`."""
        # "}" is the character after "|", so these two enclose the list.
        start, stop = f"[{name}|", f"({name}}}"
        if newest_first:
            start, stop = stop, start
        if after is not None:
            start = f"({name}|{after.cursor}"
        pipeline = self._client.pipeline(transaction=False)
        for shard in range(layout.SHARDS):
            key = layout.index(shard)
            pipeline.zrange(key, start, stop, desc=newest_first, bylex=True, offset=0, num=limit)
        members = islice(heapq.merge(*pipeline.execute(), reverse=newest_first), limit)
        parts = (member.decode().split("|") for member in members)
        return [Listing(int(at), table) for _, at, table in parts]

    def count(self, name: str) -> int:
        pipeline = self._client.pipeline(transaction=False)
        for shard in range(layout.SHARDS):
            pipeline.zlexcount(layout.index(shard), f"[{name}|", f"({name}}}")
        return int(sum(pipeline.execute()))


def index_member(name: str, listing: Listing) -> str:
    return f"{name}|{listing.cursor}"
