"""Chat messages: a short Redis stream for each table, and for each player where they wrote."""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.chat.metrics import MESSAGES
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts
from zole_service.work import count_work

_lua = Scripts(__file__)

KEPT = 200  # A table's latest messages.
KEEP_MS = 30 * 24 * 3600 * 1000  # After its last one.
_REQUEST_MS = 2 * 24 * 3600 * 1000


class Message(NamedTuple):
    """One of `text` and `phrase` is set. `seq` grows within a table, with gaps."""

    player: PlayerId
    text: str | None
    phrase: str | None
    at: Instant
    seq: int = 0

    def as_json(self) -> Json:
        return self._asdict() | {"at": format_instant(self.at)}


class Messages:
    """Each message has a MAC, since a report takes it as evidence."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._mac = Mac(keyring, "chat-1")

    def add(self, table: TableId, message: Message, key: IdempotencyKey | None) -> Message:
        """The message as stored, which is an earlier one if the key has been used."""
        self._note_table(message.player, table, message.at)  # First, so that erasure finds it.
        keys = [stream_key(table), layout.key_of(table, "chat-seq")]
        keys += [_request_key(table, key)] if key else []
        sealed = self._mac.seal(table, orjson.dumps(message[:4]))
        limits = KEPT, KEEP_MS, _REQUEST_MS
        arguments = sealed, message.at, channel(table), key.fingerprint if key else b"", *limits
        if seq := _lua.run(self._client, "add_message", keys, *arguments):
            MESSAGES.inc()
            return message._replace(seq=seq)
        return self.accepted(table, message, key) or message

    def accepted(
        self, table: TableId, message: Message, key: IdempotencyKey | None
    ) -> Message | None:
        """The message as an earlier request with this key stored it."""
        if key is None or (remembered := self._client.get(_request_key(table, key))) is None:
            return None
        at, seq = map(int, key.recall(remembered).split())
        return message._replace(at=at, seq=seq)

    def last_seq(self, table: TableId) -> int:
        last = self._client.xrevrange(stream_key(table), count=1)
        return _seq(last[0][0]) if last else 0

    def read(self, table: TableId, after: int = 0, until: int | None = None) -> list[Message]:
        """Oldest first. One that this service did not write is left out."""
        end = "+" if until is None else f"{until}-0"
        entries = self._client.xrange(stream_key(table), f"{after}-1", end)
        count_work(len(entries))
        opened = ((_seq(id), self._mac.open(table, fields.get(b"m"))) for id, fields in entries)
        return [Message(*orjson.loads(body))._replace(seq=seq) for seq, body in opened if body]

    def written_by(self, player: PlayerId) -> Iterator[tuple[TableId, Message]]:
        for name in self._client.zrange(_tables_key(player), 0, -1):
            table = TableId(name.decode())
            yield from ((table, each) for each in self.read(table) if each.player == player)

    def erase(self, player: PlayerId) -> None:
        for table, message in self.written_by(player):
            self._client.xdel(stream_key(table), f"{message.seq}-0")
        self._client.delete(_tables_key(player))

    def _note_table(self, player: PlayerId, table: TableId, now: Instant) -> None:
        """Add the table to the player's list, and drop a few old ones whose chat has expired."""
        key = _tables_key(player)
        self._client.zadd(key, {table: now})
        for old in self._client.zrange(key, 0, now - KEEP_MS, byscore=True, offset=0, num=2):
            if self._client.exists(stream_key(TableId(old.decode()))):
                self._client.zadd(key, {old.decode(): now})  # Others have talked on there.
            else:
                self._client.zrem(key, old)


def stream_key(table: TableId) -> str:
    return layout.key_of(table, "chat")


def channel(table: TableId) -> str:
    return f"zole:chat:{table}"


def _tables_key(player: PlayerId) -> str:
    return f"zole:chatted:{{{player}}}"


def _request_key(table: TableId, key: IdempotencyKey) -> str:
    return f"{layout.key_of(table, 'chat-request')}:{key.digest.hex()}"


def _seq(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[0])
