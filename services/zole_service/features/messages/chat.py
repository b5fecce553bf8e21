"""Chat messages: a short feed for each table, and for each player the tables where they wrote."""

from collections.abc import Iterator
from typing import NamedTuple

from prometheus_client import Counter

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.live.feeds import Feed, Feeds
from zole_service.metrics import REGISTRY
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.work import count_work

MESSAGES = Counter("zole_chat_messages", "Chat messages stored.", registry=REGISTRY)
KEPT = 200  # A table's latest messages.
KEEP_MS = 30 * 24 * 3600 * 1000  # After its last one.


def feed_of(table: TableId) -> Feed:
    return Feed(layout.key_of(table, "messages"), KEPT, KEEP_MS, expires_whole=True)


class Message(NamedTuple):
    """One of `text` and `phrase` is set. `seq` grows within a table, with gaps."""

    player: PlayerId
    text: str | None
    phrase: str | None
    at: Instant
    seq: int = 0

    @classmethod
    def from_feed(cls, seq: int, body: Json) -> "Message":
        return cls(*body["message"])._replace(seq=seq)

    def as_json(self) -> Json:
        return self._asdict() | {"at": format_instant(self.at)}


class Messages:
    """Stores, reads and erases messages. A request's idempotency key is its item's name."""

    def __init__(self, client: Client, feeds: Feeds) -> None:
        self._client, self.feeds = client, feeds

    def add(self, table: TableId, message: Message, key: IdempotencyKey | None) -> Message:
        """The message as stored, which is an earlier one if the key has been used."""
        self._note_table(message.player, table, message.at)  # First, so that erasure finds it.
        name = key.digest.hex() if key else layout.new_id()
        body = {"message": message[:4], "request": key.fingerprint.hex() if key else ""}
        if seq := self.feeds.add(feed_of(table), name, body, message.at):
            MESSAGES.inc()
            return message._replace(seq=seq)
        return self.accepted(table, key) or message._replace(seq=message.at)

    def accepted(self, table: TableId, key: IdempotencyKey | None) -> Message | None:
        """The message that an earlier request with this key stored, if the chat still has it."""
        item = self.feeds.find(feed_of(table), key.digest.hex()) if key else None
        if key is None or item is None or item.body is None:
            return None
        key.recall(bytes.fromhex(item.body["request"]))  # Refuses another request with that key.
        return Message.from_feed(item.cursor.seq, item.body)

    def read(self, table: TableId) -> list[Message]:
        """Oldest first."""
        messages = [Message.from_feed(*item) for item in self.feeds.bodies(feed_of(table))]
        count_work(len(messages))
        return messages

    def written_by(self, player: PlayerId) -> Iterator[tuple[TableId, Message]]:
        for name in self._client.zrange(_tables_key(player), 0, -1):
            table = TableId(name.decode())
            yield from ((table, each) for each in self.read(table) if each.player == player)

    def erase(self, player: PlayerId) -> None:
        for table, message in self.written_by(player):
            self.feeds.erase(feed_of(table), message.seq)
        self._client.delete(_tables_key(player))

    def _note_table(self, player: PlayerId, table: TableId, now: Instant) -> None:
        """Add the table to the player's list, and drop a few old ones whose chat has expired."""
        key = _tables_key(player)
        self._client.zadd(key, {table: now})
        for old in self._client.zrange(key, 0, now - KEEP_MS, byscore=True, offset=0, num=2):
            if self._client.exists(feed_of(TableId(old.decode())).key):
                self._client.zadd(key, {old.decode(): now})  # Others have talked on there.
            else:
                self._client.zrem(key, old)


def _tables_key(player: PlayerId) -> str:
    return f"zole:chatted:{{{player}}}"
