"""Reviews and reports, made or under way. They live on the queue's Redis: all can be made again."""

import hmac
import zlib
from collections.abc import Iterator
from typing import Any

import orjson

from zole_service.eventstore.keyring import Keyring
from zole_service.redis.connection import Client

# Change the number whenever a review would come out differently; older ones are then ignored.
_PURPOSE = "review-1"
_MAC_BYTES = 16
_CLAIM_SECONDS = 15
_PARTS_SECONDS = 3600


class Reviews:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._keyring = keyring

    def get(self, name: str) -> Any:
        """None if there is none that this service wrote under this name."""
        return self._unpack(name, self._client.get(_key(name, "made")))

    def put(self, name: str, value: object, seconds: int) -> None:
        self._client.set(_key(name, "made"), self._pack(name, value), ex=seconds)

    def claim(self, name: str) -> bool:
        """Whether to enqueue a job. The claim lapses, so the next request replaces a lost job."""
        return bool(self._client.set(_key(name, "claim"), 1, ex=_CLAIM_SECONDS, nx=True))

    def renew_claim(self, name: str) -> None:
        self._client.set(_key(name, "claim"), 1, ex=_CLAIM_SECONDS)

    def release(self, name: str) -> None:
        self._client.delete(_key(name, "claim"))

    def add_part(self, name: str, part: str, value: object) -> None:
        pipeline = self._client.pipeline(transaction=False)
        pipeline.hset(_key(name, "parts"), part, self._pack(f"{name} {part}", value))
        pipeline.expire(_key(name, "parts"), _PARTS_SECONDS)
        pipeline.execute()

    def parts(self, name: str) -> Iterator[Any]:
        for part, packed in dict(self._client.hscan_iter(_key(name, "parts"), count=500)).items():
            if value := self._unpack(f"{name} {part.decode(errors='replace')}", packed):
                yield value

    def drop_parts(self, name: str) -> None:
        self._client.unlink(_key(name, "parts"))

    def _pack(self, name: str, value: object) -> bytes:
        body = zlib.compress(orjson.dumps(value))
        return self._mac(name, body) + body

    def _unpack(self, name: str, packed: bytes | None) -> Any:
        if packed is None:
            return None
        mac, body = packed[:_MAC_BYTES], packed[_MAC_BYTES:]
        authentic = hmac.compare_digest(mac, self._mac(name, body))
        return orjson.loads(zlib.decompress(body)) if authentic else None

    def _mac(self, name: str, body: bytes) -> bytes:
        return self._keyring.mac(_PURPOSE, name.encode() + b"\0" + body)[:_MAC_BYTES]


def _key(name: str, kind: str) -> str:
    return f"zole:review:{{{name}}}:{kind}"
