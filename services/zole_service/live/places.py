"""Counting a caller's open streams and long polls, across processes.

A place is leased and renewed, so that those of a process that was killed come free by themselves.
"""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from zole_service.redis.connection import Client, redis_time
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


class Place(NamedTuple):
    key: str
    name: str


class Places:
    def __init__(self, client: Client, renewal_seconds: float) -> None:
        self._client = client
        self._lease_ms = round(renewal_seconds * 3000)

    def take(self, holder: str, most: int) -> Place | None:
        """None if the holder has that many already."""
        place = Place(f"zole:watching:{{{holder}}}", secrets.token_hex(8))
        taken = _lua.run(self._client, "take_place", (place.key,), place.name, most, self._lease_ms)
        return place if taken else None

    def renew(self, places: Collection[Place]) -> None:
        if places:
            until = redis_time(self._client) + self._lease_ms
            pipeline = self._client.pipeline(transaction=False)
            for key, name in places:
                pipeline.zadd(key, {name: until}, xx=True)
                pipeline.pexpire(key, self._lease_ms)
            pipeline.execute()

    def free(self, places: Collection[Place]) -> None:
        if places:
            pipeline = self._client.pipeline(transaction=False)
            for key, name in places:
                pipeline.zrem(key, name)
            pipeline.execute()
