"""Authenticated encryption, for whatever in Redis can hold a hidden card or a seed."""

import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from zole_service.eventstore.keyring import Keyring

_NONCE_BYTES = 12
OVERHEAD_BYTES = _NONCE_BYTES + 16  # The nonce and the tag.


class Cipher:
    """AES-256-GCM for one kind of value. `context` says where the value belongs, such as its key.

    Each context has a key of its own, so a value that is copied elsewhere does not decrypt. Nonces
    are random, because a counter would repeat after a failover or a restore. Encryption does not
    hide a value's length, so never compress a secret.
    """

    def __init__(self, keyring: Keyring, purpose: str) -> None:
        self._keyring, self._purpose = keyring, purpose

    def encrypt(self, context: str, body: bytes) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._aead(context).encrypt(nonce, body, None)

    def decrypt(self, context: str, stored: bytes | None) -> bytes | None:
        """The body, or None if it is absent, forged or damaged."""
        if stored is None or len(stored) < OVERHEAD_BYTES:
            return None
        try:
            return self._aead(context).decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], None)
        except InvalidTag:
            return None

    def _aead(self, context: str) -> AESGCM:
        return AESGCM(self._keyring.mac("cipher-key", f"{self._purpose}\0{context}".encode()))
