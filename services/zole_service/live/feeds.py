"""Feeds: short lists of news, such as notices and chat, which are no aggregate's history."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import orjson

from zole.codec import Json
from zole.instants import Instant
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.live.topics import Cursor
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client, StreamEntry
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

EMPTY = Cursor(0, "")


class Feed(NamedTuple):
    """A feed's key, which must have a hash tag, and how many items it keeps for how long.

    `unpack` reads an item's body. A feed that `expires_whole` keeps its old items too, until
    `keep_ms` after its last one.
    """

    key: str
    most: int
    keep_ms: int
    unpack: Callable[[bytes], Json] = orjson.loads
    expires_whole: bool = False

    def oldest_kept(self, now: Instant) -> int:
        return 0 if self.expires_whole else max(0, now - self.keep_ms)

    @property
    def keys(self) -> tuple[str, str]:
        return self.key, f"{self.key}:added"


class Item(NamedTuple):
    """`previous` is the `seq` of the item before. `body` is None if the service did not write it.

    A `seq` is the time at which the item was added, or one more than the last if that is greater.
    So it goes on rising after a feed has expired, or has lost its tail in a failover or a restore.
    """

    cursor: Cursor
    previous: int
    body: Json | None


class Feeds:
    """Adds to feeds and reads them. `FeedTopic` serves one live."""

    def __init__(self, client: Client, keyring: Keyring, now: Now) -> None:
        self._client, self.now = client, now
        self._mac = Mac(keyring, "feed-1", size=8)

    def add(self, feed: Feed, name: str, body: Json, now: Instant) -> int:
        """Add an item and return its `seq`, or 0 if its name is among the last `2 * feed.most`."""
        return self.add_all([(feed, name, orjson.dumps(body))], now)[0]

    def add_all(self, items: Iterable[tuple[Feed, str, bytes]], now: Instant) -> list[int]:
        """`add` for each feed, name and packed body, in order."""
        calls = []
        for feed, name, body in items:
            limits = feed.most, feed.keep_ms, feed.oldest_kept(now)
            calls.append((feed.keys, (self._id(feed, name), self._seal(feed, body), now, *limits)))
        return _lua.run_many(self._client, "add_to_feed", calls)

    def find(self, feed: Feed, name: str) -> Item | None:
        """The item that was added under this name, if the feed still holds it."""
        id, entries = self._id(feed, name), self._client.xrange(feed.key, "-", "+")
        return next((self._item(feed, each) for each in entries if each[1].get(b"h") == id), None)

    def head(self, feed: Feed) -> Cursor:
        return next(map(_cursor, self._client.xrevrange(feed.key, count=1)), EMPTY)

    def read(self, feed: Feed, after: int, until: int, most: int) -> list[Item]:
        """The items past `after` and up to `until` that are not too old."""
        start = max(after, feed.oldest_kept(self.now())) + 1
        if start > until:
            return []
        entries = self._client.xrange(feed.key, str(start), str(until), most)
        return [self._item(feed, entry) for entry in entries]

    def bodies(self, feed: Feed, after: int = 0) -> Iterator[tuple[int, Json]]:
        """All that the feed holds past `after`, each with its `seq`."""
        items = self.read(feed, after, self.head(feed).seq, feed.most)
        return ((item.cursor.seq, item.body) for item in items if item.body is not None)

    def erase(self, feed: Feed, seq: int) -> None:
        """Remove one item."""
        _lua.run(self._client, "erase_from_feed", [feed.key], seq)

    def delete(self, feed: Feed) -> None:
        self._client.delete(*feed.keys)

    def _id(self, feed: Feed, name: str) -> bytes:
        return self._mac.tag(feed.key, name.encode())

    def _seal(self, feed: Feed, body: bytes) -> bytes:
        return self._mac.seal(f"{feed.key} body", body)

    def _item(self, feed: Feed, entry: StreamEntry) -> Item:
        body = self._mac.open(f"{feed.key} body", entry[1].get(b"b"))
        if body is None:
            return Item(_cursor(entry), 0, None)
        return Item(_cursor(entry), int(entry[1][b"p"]), feed.unpack(body))


def _cursor(entry: StreamEntry) -> Cursor:
    return Cursor(int(entry[0].partition(b"-")[0]), entry[1].get(b"h", b"").hex())
