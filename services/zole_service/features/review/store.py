"""Reviews and reports, made or under way. They live on the queue's Redis: all can be made again."""

import zlib
from collections.abc import Iterator
from typing import Any

import orjson

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.redis.protocol import QueueClient

# Change the number whenever a review would come out differently; older ones are then ignored.
_PURPOSE = "review-1"
_CLAIM_SECONDS = 15
_PARTS_SECONDS = 3600


class Reviews:
    """A cache of reviews and reports, with the claims of the jobs that make them."""

    def __init__(self, client: QueueClient, keyring: Keyring) -> None:
        self._client = client
        self._mac = Mac(keyring, _PURPOSE)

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
        return self._mac.seal(f"{name}\0", zlib.compress(orjson.dumps(value)))

    def _unpack(self, name: str, packed: bytes | None) -> Any:
        body = self._mac.open(f"{name}\0", packed)
        return body and orjson.loads(zlib.decompress(body))


def _key(name: str, kind: str) -> str:
    return f"zole:review:{{{name}}}:{kind}"
