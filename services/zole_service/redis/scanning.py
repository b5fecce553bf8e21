"""Walks of keys, and of one key's members, that are whole or fail.

A SCAN cursor means something only to the server process that gave it out. After a restart or a
failover the next page silently starts somewhere else, and on a cluster a key can move to a node
that has been read already. The service's clients take their `scan_iter`, `hscan_iter`, `sscan_iter`
and `zscan_iter` from here, so no caller has to think of that.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

import redis

from zole_service.redis.protocol import Client, Key

_ReadPage: TypeAlias = Callable[[int], tuple[int, Any]]
# A restart changes the first, a demotion the second, and a promotion the third.
_IDENTITY = ("run_id", "role", "master_replid2")


class ServerChangedError(redis.RedisError):
    """What was read so far may be incomplete."""

    def __init__(self) -> None:
        super().__init__(
            "it restarted, failed over or moved a slot while it was being read, so the result "
            "would be incomplete. Run this again."
        )


class ServerWatch:
    """Tells whether the store is still held by the same server processes, with the same slots."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.primaries = client.primaries()
        self._at_first = self._look()

    def check(self) -> None:
        if self._look() != self._at_first:
            raise ServerChangedError

    def _look(self) -> list[object]:
        infos = (server.info() for server in self.primaries)
        seen: list[object] = [[info.get(name) for name in _IDENTITY] for info in infos]
        return seen + _slots(self.primaries) if self._client.is_cluster else seen


def _slots(primaries: list[Any]) -> list[object]:
    """Each primary's epoch and slots. Raises if a slot is on its way, or is on none of them."""
    nodes = [
        line.split()
        for server in primaries
        for line in server.execute_command("CLUSTER", "NODES").splitlines()
    ]
    own = {id: (rest[3], rest[5:]) for id, _, flags, *rest in nodes if b"myself" in flags}
    for id, *fields in nodes:
        if (slots := fields[7:]) and (id not in own or slots[-1].startswith(b"[")):
            raise ServerChangedError
    return [own]


class WholeScans:
    """Replaces a redis-py client's walks. Each item comes once, or `ServerChangedError` does."""

    def scan_iter(self: Any, match: Any = None, count: Any = None, **more: Any) -> Iterator[bytes]:
        watch = ServerWatch(self)
        servers = [
            partial(server.scan, match=match, count=count, **more) for server in watch.primaries
        ]
        yield from _walk(watch, servers)

    def hscan_iter(self: Any, name: Key, match: Any = None, count: Any = None) -> Iterator[Any]:
        return _members(self, partial(self.hscan, name, match=match, count=count))

    def sscan_iter(self: Any, name: Key, match: Any = None, count: Any = None) -> Iterator[Any]:
        return _members(self, partial(self.sscan, name, match=match, count=count))

    def zscan_iter(self: Any, name: Key, match: Any = None, count: Any = None) -> Iterator[Any]:
        return _members(self, partial(self.zscan, name, match=match, count=count))


def sorted_pages(
    client: Client, key: Key, start: Key, stop: Key, size: int, *, desc: bool = False
) -> Iterator[list[bytes]]:
    """A sorted set's members between two bounds of `ZRANGE … BYLEX`, so many at a time."""
    while page := client.zrange(key, start, stop, desc=desc, bylex=True, offset=0, num=size):
        yield page
        if len(page) < size:
            return
        start = b"(" + page[-1]


def _members(client: Client, read: _ReadPage) -> Iterator[Any]:
    """Most keys fit in one page, which needs no watch."""
    cursor, page = read(0)
    yield from _walk(ServerWatch(client), [read]) if cursor else _items(page)


def _walk(watch: ServerWatch, sources: Iterable[_ReadPage]) -> Iterator[Any]:
    seen: set[bytes] = set()
    for read in sources:
        cursor = None
        while cursor != 0:
            cursor, page = read(cursor or 0)
            watch.check()
            for item in _items(page):
                name = item[0] if isinstance(item, tuple) else item
                if name not in seen:
                    seen.add(name)
                    yield item


def _items(page: Any) -> Iterable[Any]:
    return page.items() if isinstance(page, dict) else list(page)
