"""Refused moves, off the chain. Each player has a list of their own, which no other can flood."""

from collections.abc import Callable

import orjson

from zole.codec import Json
from zole_service.eventstore.ciphers import Cipher
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

KEPT = 100
KEEP_MS = 7 * 24 * 3600 * 1000
_PURPOSE = "refusal-1"
# All are padded to this length. That of the code alone could tell that a player holds a suit.
_BYTES = 512


class Refusals:
    """Stores and reads the moves that were refused. They name hidden cards, so are encrypted."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._cipher = Cipher(keyring, _PURPOSE)
        self._earlier_mac = Mac(keyring, _PURPOSE)  # Formats 1 and 2 did not encrypt.

    def add(self, table: str, player: PlayerId, refusal: Json) -> None:
        key, body = _key(table, player), orjson.dumps(refusal)
        _lua.run(self._client, "keep_refusal", [key], self._encrypt(key, body), KEPT, KEEP_MS)

    def of(self, table: str, player: PlayerId) -> list[Json]:
        """Oldest first. One that this service did not write is left out."""
        key = _key(table, player)
        bodies = (self._cipher.decrypt(key, each) for each in self._client.lrange(key, 0, -1))
        return [orjson.loads(body) for body in bodies if body]

    def migrate(self, upgrade: Callable[[TableId, Json], Json]) -> None:
        """Replace each refusal of formats 1 and 2 with what `upgrade` makes of it, encrypted."""
        for name in self._client.scan_iter(layout.in_shard("*", "refusals:*"), count=1000):
            key = name.decode()
            table = TableId(key.split(":")[-2])
            for stored in self._client.lrange(key, 0, -1):
                if body := self._earlier_mac.open(key, stored):
                    new = self._encrypt(key, orjson.dumps(upgrade(table, orjson.loads(body))))
                    _lua.run(self._client, "replace_refusal", [key], stored, new, replicated=True)

    def _encrypt(self, key: str, body: bytes) -> bytes:
        return self._cipher.encrypt(key, body.ljust(_BYTES))


def _key(table: str, player: PlayerId) -> str:
    return f"{layout.key_of(table, 'refusals')}:{player}"
