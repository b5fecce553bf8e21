"""What the store remembers of its signing keys, so that an outdated keys.json is noticed."""

from contextlib import suppress

from redis import ResponseError

from zole_service.eventstore.keyring import Keyring, PublicKey
from zole_service.eventstore.macs import Mac
from zole_service.problems import StartupError
from zole_service.redis.protocol import Client

_KEY = "zole:signing-keys"
_USED, _RETIRED = "used:", "retired:"


class KeyHistory:
    """The public keys that have signed here, and the ids of retired ones. Each has a MAC."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client, self._keyring = client, keyring
        self._mac = Mac(keyring, "key-history")

    def require_current(self) -> None:
        """Refuse a file from before a rotation. Otherwise note any key that is new to the store."""
        facts, keys = self._facts(), self._keyring.public_keys
        if self.missing_from_file() or _RETIRED + keys[0].id in facts:
            raise StartupError(
                f"{self._keyring.path} is from before a rotation: its signing key {keys[0].id} "
                "is retired. Copy the current keys.json there, from another host or a later "
                "backup. If that is lost, run `zole keys rotate`."
            )
        if any(_USED + key.public_key not in facts for key in keys):
            with suppress(ResponseError):  # A full Redis must still start, and be backed up.
                self.record()

    def missing_from_file(self) -> list[PublicKey]:
        used = {fact.removeprefix(_USED) for fact in self._facts() if fact.startswith(_USED)}
        return sorted(set(map(PublicKey.of, used)) - set(self._keyring.public_keys))

    def record(self) -> None:
        for key in self._keyring.public_keys:
            self._add(_USED + key.public_key)

    def record_retired(self, key_id: str) -> None:
        self._add(_RETIRED + key_id)

    def _add(self, fact: str) -> None:
        self._client.hset(_KEY, fact, self._mac.tag("", fact.encode()))

    def _facts(self) -> set[str]:
        stored = self._client.hgetall(_KEY).items()
        return {fact.decode() for fact, mac in stored if self._mac.is_genuine(mac, "", fact)}
