"""The check that a store and this program belong together."""

from zole_service.eventstore.keyring import Keyring
from zole_service.processes.failure import StartupError
from zole_service.redis import layout
from zole_service.redis.connection import Client

FORMAT = 1
UNFINISHED = "unfinished restore"  # In place of the format, so that no release starts on it.


def claim_store(client: Client, keyring: Keyring) -> None:
    """Stamp an empty store. Refuse one of a later format, or one written with other keys."""
    stamp = client.hmget(layout.STORE, "format", "keys")
    if None in stamp:
        client.hsetnx(layout.STORE, "format", FORMAT)
        client.hsetnx(layout.STORE, "keys", keyring.fingerprint)
        stamp = client.hmget(layout.STORE, "format", "keys")
    version, fingerprint = (value.decode() for value in stamp)
    if version == UNFINISHED:
        raise StartupError("A restore has not finished. Wait for it, or run `zole restore` again.")
    if version != str(FORMAT):
        raise StartupError(
            f"This store has format {version}, and this release reads format {FORMAT}. "
            "Upgrade zole."
        )
    if fingerprint != keyring.fingerprint:
        raise StartupError(
            f"This store was written with other keys than those in {keyring.path}. Every process "
            "needs the same keys.json: point --data-dir at the folder that holds it."
        )
