"""Reviews and reports, made or under way. They live on the queue's Redis: all can be made again."""

import zlib
from collections.abc import Iterator
from typing import Any

import orjson

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.mac_hashes import MacHashes
from zole_service.eventstore.macs import Mac
from zole_service.redis.protocol import QueueClient

# Change the number whenever a review would come out differently; older ones are then ignored.
_PURPOSE = "review-2"
_CLAIM_SECONDS = 15
_PARTS_MS = 3_600_000


class Reviews:
    """A cache of reviews and reports, with the claims of the jobs that make them."""

    def __init__(self, client: QueueClient, keyring: Keyring) -> None:
        self._client = client
        self._mac = Mac(keyring, _PURPOSE)
        self._parts = MacHashes(client, self._mac, lambda name: _key(name, "parts"))

    def get(self, name: str) -> Any:
        """None if there is none that this service wrote under this name."""
        body = self._mac.open(f"{name}\0", self._client.get(_key(name, "made")))
        return body and _unpack(body)

    def put(self, name: str, value: object, seconds: int) -> None:
        self._client.set(_key(name, "made"), self._mac.seal(f"{name}\0", _pack(value)), ex=seconds)

    def claim(self, name: str) -> bool:
        """Whether to enqueue a job. The claim lapses, so the next request replaces a lost job."""
        return bool(self._client.set(_key(name, "claim"), 1, ex=_CLAIM_SECONDS, nx=True))

    def renew_claim(self, name: str) -> None:
        self._client.set(_key(name, "claim"), 1, ex=_CLAIM_SECONDS)

    def release(self, name: str) -> None:
        self._client.delete(_key(name, "claim"))

    def add_part(self, name: str, part: str, value: object) -> None:
        self._parts.write(name, {part: _pack(value)}, _PARTS_MS)

    def parts(self, name: str) -> Iterator[Any]:
        return map(_unpack, self._parts.read_all(name).values())

    def drop_parts(self, name: str) -> None:
        self._parts.erase_all(name)


def _pack(value: object) -> bytes:
    return zlib.compress(orjson.dumps(value))


def _unpack(packed: bytes) -> Any:
    return orjson.loads(zlib.decompress(packed))


def _key(name: str, kind: str) -> str:
    return f"zole:review:{{{name}}}:{kind}"
