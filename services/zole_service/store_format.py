"""The store's format: checking that it suits this program, and migrating an earlier release's."""

import time
from collections.abc import Callable, Collection
from hashlib import sha256
from typing import Any

from zole_service.eventstore.keyring import Keyring
from zole_service.feature_list import Features
from zole_service.hooks import Hook
from zole_service.monitoring.heartbeats import ALIVE_MS, Heartbeats
from zole_service.parts import Parts
from zole_service.problems import StartupError
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.settings import StoreSettings

FORMAT = 3
UNFINISHED = "unfinished restore"  # In place of the format, so that no release starts on it.
_DONE = "migrated:"
# Steps of earlier releases whose work others now do.
_REPLACED = {"migrated:carry_balances_over", "migrated:index_players_names"}

# A step that brings an earlier release's store up to date. It may be interrupted, and may run in
# several processes at once, so it must be safe to repeat. Its function's name is recorded when it
# has finished: never rename it.
MIGRATION: Hook[[], None] = Hook("migrations")
# Write the settings that the store keeps, where this process was given any.
STORE_SETTINGS: Hook[[], None] = Hook("migrations")


def claim_store(parts: Parts) -> None:
    """Stamp an empty store, and migrate an older one. Refuse a later one, or one of other keys."""
    client, keyring = parts.get(Client), parts.get(Keyring)
    stamp = _read_stamp(client)
    if not stamp.keys() >= {"format", "keys"}:
        client.hsetnx(layout.STORE, "format", FORMAT)
        client.hsetnx(layout.STORE, "keys", keyring.fingerprint)
        stamp = _read_stamp(client)
    _check(stamp, _migrations(parts), keyring)
    if stamp["format"] != str(FORMAT):
        _await_earlier_release(parts.get(Heartbeats), client)
        # First, so that the earlier release cannot start on a store that is half migrated.
        client.hset(layout.STORE, "format", FORMAT)
    if "id" not in stamp:
        client.hsetnx(layout.STORE, "id", store_id(client, parts.get(StoreSettings)))
    migrate(parts, done=stamp)
    for store_settings in STORE_SETTINGS.functions(parts.get(Features)):
        parts.bind(store_settings)()


def check_store(parts: Parts) -> None:
    """Refuse what `claim_store` refuses, and change nothing."""
    keyring = parts.get(Keyring)
    unstamped = {"format": str(FORMAT), "keys": keyring.fingerprint}
    _check(unstamped | _read_stamp(parts.get(Client)), _migrations(parts), keyring)


def stored_format(client: Client) -> int:
    """Of a store that has been checked. An empty one will get this release's."""
    return int(client.hget(layout.STORE, "format") or FORMAT)


def finished_migrations(client: Client) -> list[str]:
    return sorted(name for name in _read_stamp(client) if name.startswith(_DONE))


def store_id(client: Client, settings: StoreSettings) -> str:
    """A name that follows the store to any address: a digest of the first one that it had."""
    if kept := client.hget(layout.STORE, "id"):
        return kept.decode()
    return sha256((settings.redis_url or "").encode()).hexdigest()[:8]


def migrate(parts: Parts, done: Collection[str]) -> None:
    for name, step in _migrations(parts).items():
        if name not in done:
            parts.bind(step)()
            parts.get(Client).hset(layout.STORE, name, 1)


def _migrations(parts: Parts) -> dict[str, Callable[[Any], None]]:
    return {_DONE + step.__name__: step for step in MIGRATION.functions(parts.get(Features))}


def can_read(version: object) -> bool:
    return str(version) in map(str, range(1, FORMAT + 1))


def _read_stamp(client: Client) -> dict[str, str]:
    return {name.decode(): value.decode() for name, value in client.hgetall(layout.STORE).items()}


def _check(stamp: dict[str, str], steps: Collection[str], keyring: Keyring) -> None:
    if stamp["format"] == UNFINISHED:
        raise StartupError("A restore has not finished. Wait for it, or run `zole restore` again.")
    if not can_read(stamp["format"]):
        raise StartupError(
            f"This store has format {stamp['format']}, and this release reads up to format "
            f"{FORMAT}. Upgrade zole."
        )
    if later := [
        name for name in stamp if name.startswith(_DONE) and name not in {*steps, *_REPLACED}
    ]:
        raise StartupError(f"A later release has changed this store ({later[0]}). Upgrade zole.")
    if stamp["keys"] != keyring.fingerprint:
        raise StartupError(
            f"This store was written with other keys than those in {keyring.path}. Every process "
            "needs the same keys.json: point --data-dir at the folder that holds it."
        )


def _await_earlier_release(heartbeats: Heartbeats, client: Client) -> None:
    """A process that was killed still counts as alive for a few seconds."""
    give_up = time.monotonic() + ALIVE_MS / 1000 + 1
    while (alive := heartbeats.alive()) and _read_stamp(client)["format"] != str(FORMAT):
        if time.monotonic() > give_up:
            raise StartupError(
                f"An earlier release is still running on this store ({', '.join(sorted(alive))}), "
                "and the two cannot run side by side. Stop all of its processes first."
            )
        time.sleep(0.2)
