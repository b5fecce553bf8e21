"""The public keys of other services whose tables were imported. Each is kept with a MAC."""

import hmac

from zole_service.eventstore.keyring import Keyring, PublicKey
from zole_service.redis.connection import Client

IMPORTED_KEYS = "zole:imported-keys"


class ImportedKeys:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._keyring = keyring

    def add(self, public_key: str) -> None:
        self._client.hset(IMPORTED_KEYS, public_key, self._mac(public_key.encode()))

    def all(self) -> list[PublicKey]:
        """Those that this service added. Any other is ignored."""
        stored = self._client.hgetall(IMPORTED_KEYS).items()
        genuine = (key for key, mac in stored if hmac.compare_digest(mac, self._mac(key)))
        return sorted(PublicKey.of(key.decode()) for key in genuine)

    def _mac(self, public_key: bytes) -> bytes:
        return self._keyring.mac("imported-key", public_key)
