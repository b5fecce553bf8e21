"""The public keys of other services whose tables were imported. Each is kept with a MAC."""

from zole_service.eventstore.keyring import Keyring, PublicKey
from zole_service.eventstore.macs import Mac
from zole_service.redis.protocol import Client

IMPORTED_KEYS = "zole:imported-keys"


class ImportedKeys:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._mac = Mac(keyring, "imported-key", size=32)

    def add(self, public_key: str) -> None:
        self._client.hset(IMPORTED_KEYS, public_key, self._mac.tag("", public_key.encode()))

    def all(self) -> list[PublicKey]:
        """Those that this service added. Any other is ignored."""
        stored = self._client.hgetall(IMPORTED_KEYS).items()
        genuine = (key for key, mac in stored if self._mac.is_genuine(mac, "", key))
        return sorted(PublicKey.of(key.decode()) for key in genuine)
