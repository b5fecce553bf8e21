"""Idempotency keys, as the store remembers them."""

from typing import NamedTuple

from zole.terms import Actor
from zole_service.eventstore.envelope import canonical
from zole_service.eventstore.keyring import Keyring
from zole_service.problems import ProblemError

_FINGERPRINT_BYTES = 6


class IdempotencyKey(NamedTuple):
    """A caller's Idempotency-Key and the request that it came with, as keyed digests.

    A plain hash of a hidden move, or of a guessable key, could be searched.
    """

    digest: bytes
    fingerprint: bytes
    creates: bool = False  # The request names no history, so its key is kept for the whole shard.

    @classmethod
    def of(cls, keyring: Keyring, caller: Actor, key: str, content: object) -> "IdempotencyKey":
        """The caller's key, with what was asked: any JSON value."""
        scoped = keyring.mac("request-key", canonical([*caller, key]))[:12]
        asked = keyring.mac("request", scoped + canonical(content))[:_FINGERPRINT_BYTES]
        return cls(scoped, asked)

    def recall(self, remembered: bytes) -> str:
        """What was stored beside the fingerprint, if this request is the one that was accepted."""
        if remembered[:_FINGERPRINT_BYTES] != self.fingerprint:
            raise ProblemError(
                422,
                "idempotency_key_reused",
                "You sent this Idempotency-Key with another request. Use a new key for each one.",
            )
        return remembered[_FINGERPRINT_BYTES:].decode()
