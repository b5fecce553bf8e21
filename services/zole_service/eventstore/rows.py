"""Rows: what lists show of each aggregate, so that a page needs no history to be loaded.

Each append replaces its aggregate's row. A row is only a shortcut: a reader that finds none, or
one that is forged or out of date, loads the history instead.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import orjson

from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.redis import layout
from zole_service.redis.protocol import Client


class Rows:
    """The rows of one kind of aggregate, in a hash on each shard."""

    def __init__(self, client: Client, keyring: Keyring, aggregate: Aggregate[Any, Any]) -> None:
        self._client, self._aggregate, self._keys = client, aggregate, aggregate.keys
        self._mac = Mac(keyring, f"{self._keys.prefix}row-{aggregate.row_version}")

    def pack(self, id: str, state: Any, seq: int) -> str | None:
        """A MAC in hex, a space, and JSON. None for a kind of aggregate that has no rows."""
        if (row := self._aggregate.row(state, seq)) is None:
            return None
        body = orjson.dumps(row)
        return f"{self._mac.tag(id, body).hex()} {body.decode()}"

    def unpack(self, id: str, packed: bytes | None) -> Any:
        """None for a row that is absent, forged, damaged, or of another release."""
        tag, _, body = (packed or b"").partition(b" ")
        try:
            is_genuine = self._mac.is_genuine(bytes.fromhex(tag.decode()), id, body)
        except ValueError:
            return None
        return orjson.loads(body) if is_genuine else None

    def stored(self, ids: Iterable[str]) -> dict[str, bytes | None]:
        """Each one's packed row, in one round trip."""
        by_shard = defaultdict(list)
        for id in ids:
            by_shard[layout.shard_of(id)].append(id)
        replies = self._client.execute_many(
            [("HMGET", self._keys.rows(shard), *own) for shard, own in by_shard.items()]
        )
        return {
            id: packed
            for own, reply in zip(by_shard.values(), replies, strict=True)
            for id, packed in zip(own, reply, strict=True)
        }

    def add_if_missing(self, id: str, state: Any, seq: int) -> None:
        """It is safe beside appends, whose rows are newer and are never replaced here."""
        if packed := self.pack(id, state, seq):
            self._client.hsetnx(self._keys.rows(layout.shard_of(id)), id, packed)

    def ids(self, shard: int) -> set[str]:
        stored = self._client.hkeys(self._keys.rows(shard))
        return {id.decode(errors="surrogateescape") for id in stored}

    def remove(self, shard: int, id: str) -> None:
        self._client.hdel(self._keys.rows(shard), id.encode(errors="surrogateescape"))
