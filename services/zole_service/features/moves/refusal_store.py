"""Refused moves, off the chain. Each player has a list of their own, which no other can flood."""

import orjson

from zole.codec import Json
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.http.callers import PlayerId
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

KEPT = 100
KEEP_MS = 7 * 24 * 3600 * 1000


class Refusals:
    """Stores and reads the moves that were refused."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._mac = Mac(keyring, "refusal-1")

    def add(self, table: str, player: PlayerId, refusal: Json) -> None:
        key, body = _key(table, player), orjson.dumps(refusal)
        _lua.run(self._client, "keep_refusal", [key], self._mac.seal(key, body), KEPT, KEEP_MS)

    def of(self, table: str, player: PlayerId) -> list[Json]:
        """Oldest first. One that this service did not write is left out."""
        key = _key(table, player)
        bodies = (self._mac.open(key, sealed) for sealed in self._client.lrange(key, 0, -1))
        return [orjson.loads(body) for body in bodies if body]


def _key(table: str, player: PlayerId) -> str:
    return f"{layout.key_of(table, 'refusals')}:{player}"
