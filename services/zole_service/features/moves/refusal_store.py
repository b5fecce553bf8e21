"""Refused moves, off the chain. Each player has a list of their own, which no other can flood."""

import hmac

import orjson

from zole.codec import Json
from zole_service.eventstore.keyring import Keyring
from zole_service.redis import layout
from zole_service.redis.connection import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

KEPT = 100
KEEP_MS = 7 * 24 * 3600 * 1000
_MAC_BYTES = 16


class Refusals:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._keyring = keyring

    def add(self, table: str, player: str, refusal: Json) -> None:
        key, body = _key(table, player), orjson.dumps(refusal)
        _lua.run(self._client, "keep_refusal", [key], self._mac(key, body) + body, KEPT, KEEP_MS)

    def of(self, table: str, player: str) -> list[Json]:
        """Oldest first. One that this service did not write is left out."""
        key = _key(table, player)
        stored = (
            (each[:_MAC_BYTES], each[_MAC_BYTES:]) for each in self._client.lrange(key, 0, -1)
        )
        return [
            orjson.loads(body)
            for mac, body in stored
            if hmac.compare_digest(mac, self._mac(key, body))
        ]

    def _mac(self, key: str, body: bytes) -> bytes:
        return self._keyring.mac("refusal-1", key.encode() + body)[:_MAC_BYTES]


def _key(table: str, player: str) -> str:
    return f"{layout.of_table(table, 'refusals')}:{player}"
