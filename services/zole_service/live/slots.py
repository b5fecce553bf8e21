"""Counting a caller's open streams and long polls, across processes.

A slot is leased and renewed, so that those of a process that was killed come free by themselves.
"""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from zole_service.redis.now import redis_time
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


class StreamSlot(NamedTuple):
    key: str
    name: str


class StreamSlots:
    """Leases slots for streams and long polls, up to each caller's limit."""

    def __init__(self, client: Client, renewal_seconds: float) -> None:
        self._client = client
        self._lease_ms = round(renewal_seconds * 3000)

    def take(self, holder: str, most: int) -> StreamSlot | None:
        """None if the holder has that many already."""
        slot = StreamSlot(_key(holder), secrets.token_hex(8))
        taken = _lua.run(self._client, "take_slot", (slot.key,), slot.name, most, self._lease_ms)
        return slot if taken else None

    def held(self, holder: str) -> bool:
        """Whether the holder has a stream or a long poll open, on any process."""
        return bool(self._client.exists(_key(holder)))

    def renew(self, slots: Collection[StreamSlot]) -> None:
        if slots:
            until = redis_time(self._client) + self._lease_ms
            pipeline = self._client.pipeline(transaction=False)
            for key, name in slots:
                pipeline.zadd(key, {name: until}, xx=True)
                pipeline.pexpire(key, self._lease_ms)
            pipeline.execute()

    def free(self, slots: Collection[StreamSlot]) -> None:
        if slots:
            pipeline = self._client.pipeline(transaction=False)
            for key, name in slots:
                pipeline.zrem(key, name)
            pipeline.execute()


def _key(holder: str) -> str:
    return f"zole:watching:{{{holder}}}"
