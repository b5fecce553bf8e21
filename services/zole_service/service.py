"""Building the parts of one process, for the features that `app.py` lists."""

import os
import time
from collections.abc import Callable
from contextlib import closing

import redis

from zole.instants import Instant
from zole_service.app import FEATURES, Settings
from zole_service.eventstore.key_history import KeyHistory
from zole_service.eventstore.keyring import KEYS_FILE, Keyring
from zole_service.feature_list import Features
from zole_service.logs import log_to_stderr
from zole_service.parts import Parts
from zole_service.problems import StartupError
from zole_service.redis import layout
from zole_service.redis.checks import require_supported
from zole_service.redis.connection import connect_queue, connect_store
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client, QueueClient
from zole_service.redis.replicas import NotDurableError
from zole_service.store_format import check_store, claim_store, stored_format


class Service(Parts):
    """The parts of one process. Each is built when it is first needed."""

    def __init__(
        self,
        settings: Settings,
        adjust_time: Callable[[Instant], Instant] = lambda now: now,
        *,
        for_command: bool = False,
        features: Features = FEATURES,
    ) -> None:
        if for_command:
            log_to_stderr()
        super().__init__(
            {
                **dict.fromkeys(type(settings).__mro__, settings),
                Features: features,
                Keyring: Keyring(settings.data_dir),
                Client: connect_store(settings),
            },
            {
                QueueClient: lambda: connect_queue(settings),
                Now: lambda: Now(self.get(Client), adjust_time),
            },
        )

    def close(self) -> None:
        for kind in self.built.keys() & {Client, QueueClient}:
            self.built[kind].disconnect()


def open_service(
    settings: Settings,
    patience_seconds: float = 0,
    *,
    for_command: bool = False,
    rotating: bool = False,
    only_reads: bool = False,
    inspect: Callable[[Client], None] = lambda _: None,
) -> Service:
    """The service, once its store has answered and proved to be one that it may use.

    Only a command that is `rotating` the signing key may start with a retired one. One that
    `only_reads` leaves an earlier release's store as it is. `inspect` may refuse the Redis before
    anything in it is changed.
    """
    give_up = time.monotonic() + patience_seconds
    while True:
        try:
            _require_keys_of_used_store(settings)
            service = Service(settings, for_command=for_command)
            require_supported(service.get(Client), "--redis-url")
            inspect(service.get(Client))
            (check_store if only_reads else claim_store)(service)
            # Format 1 has no record of its keys, and this would begin one.
            if not rotating and stored_format(service.get(Client)) > 1:
                service.get(KeyHistory).require_current()
        except redis.RedisError as error:
            if time.monotonic() >= give_up or isinstance(error, redis.AuthenticationError):
                cure = "Check --redis-url." if settings.redis_url else _NO_SERVER
                if isinstance(error, NotDurableError):
                    raise StartupError(f"Cannot use Redis: {error}") from error
                raise StartupError(f"Cannot use Redis: {str(error).rstrip('.')}. {cure}") from error
            time.sleep(0.2)
        else:
            return service


def _require_keys_of_used_store(settings: Settings) -> None:
    """Only a store that has never had keys may get new ones."""
    path = settings.data_dir / KEYS_FILE
    if os.path.lexists(path):
        return
    with closing(connect_store(settings)) as client:
        require_supported(client, "--redis-url")
        # The file again, since a process that starts with this one may have made both just now.
        if client.hget(layout.STORE, "keys") and not os.path.lexists(path):
            raise StartupError(
                f"{path} is missing, and this store was written with other keys than a new one "
                f"would hold. Copy {KEYS_FILE} there from another host, point --data-dir at the "
                "folder that holds it, or `zole restore` a backup into a new folder."
            )


_NO_SERVER = "Start `zole serve` on this data folder, or give --data-dir or --redis-url."
