"""An aggregate's state at one point of its history. It is only a shortcut, and may be deleted."""

import zlib
from typing import Any, NamedTuple

import orjson

from zole.codec import from_json, to_json
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.ciphers import Cipher
from zole_service.eventstore.envelope import Head
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.redis.protocol import Client


class Snapshot(NamedTuple):
    state: Any
    head: Head


class Snapshots:
    """Packs, stores and reads the snapshots of one kind of aggregate."""

    def __init__(self, client: Client, keyring: Keyring, aggregate: Aggregate[Any, Any]) -> None:
        self._client, self._aggregate = client, aggregate
        purpose = f"{aggregate.keys.prefix}snapshot-{aggregate.snapshot_version}"
        self._cipher = Cipher(keyring, purpose)
        self._earlier_mac = Mac(keyring, purpose)  # Formats 1 and 2 did not encrypt.

    def pack(self, id: str, snapshot: Snapshot) -> bytes:
        text = orjson.dumps([tuple(snapshot.head), to_json(snapshot.state)])
        # The length of a compressed state would tell of its hidden cards.
        has_secrets = self._aggregate.has_secrets(snapshot.state)
        level = zlib.Z_NO_COMPRESSION if has_secrets else zlib.Z_DEFAULT_COMPRESSION
        return self._cipher.encrypt(id, zlib.compress(text, level))

    def unpack(self, id: str, packed: bytes | None) -> Snapshot | None:
        """None for a snapshot that is forged, damaged, or of another release."""
        body = self._cipher.decrypt(id, packed) or self._earlier_mac.open(id, packed)
        if body is None:
            return None
        head, state = orjson.loads(zlib.decompress(body))
        try:
            return Snapshot(from_json(self._aggregate.state_type, state), Head(*head))
        except ValueError:
            return None

    def stored(self, id: str) -> bytes | None:
        packed: bytes | None = self._client.hget(self._aggregate.keys.snapshot(id), "state")
        return packed

    def save(self, id: str, snapshot: Snapshot) -> None:
        seq, head = snapshot.head.seq, bytes.fromhex(snapshot.head.hash)
        fields = {"seq": seq, "head": head, "state": self.pack(id, snapshot)}
        self._client.hset(self._aggregate.keys.snapshot(id), mapping=fields)
