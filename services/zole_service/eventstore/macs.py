"""Message authentication codes, which show that this service wrote a value, and in this place."""

import hmac
import secrets

from zole_service.eventstore.keyring import Keyring


class Mac:
    """The MAC of one kind of value. `context` says where the value belongs, such as its key.

    The purpose and the sizes are part of the stored format. A nonce makes each tag unique.
    """

    def __init__(self, keyring: Keyring, purpose: str, size: int = 16, nonce_size: int = 0) -> None:
        self._keyring, self._purpose = keyring, purpose
        self._size, self._nonce_size = size, nonce_size

    def tag(self, context: str, body: bytes) -> bytes:
        return self._tag(context, secrets.token_bytes(self._nonce_size), body)

    def is_genuine(self, tag: bytes, context: str, body: bytes) -> bool:
        return hmac.compare_digest(tag, self._tag(context, tag[: self._nonce_size], body))

    def seal(self, context: str, body: bytes) -> bytes:
        return self.tag(context, body) + body

    def open(self, context: str, sealed: bytes | None) -> bytes | None:
        """The body that was sealed, or None if it is absent, forged or damaged."""
        if sealed is None:
            return None
        size = self._nonce_size + self._size
        return sealed[size:] if self.is_genuine(sealed[:size], context, sealed[size:]) else None

    def _tag(self, context: str, nonce: bytes, body: bytes) -> bytes:
        return (
            nonce + self._keyring.mac(self._purpose, context.encode() + nonce + body)[: self._size]
        )
