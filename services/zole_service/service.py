"""Building the parts of one process, for the features that `app.py` lists."""

import time
from collections.abc import Callable

import redis

from zole.instants import Instant
from zole_service.app import FEATURES, Settings
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.keyring import Keyring
from zole_service.feature_list import Features
from zole_service.logs import log_to_stderr
from zole_service.parts import Parts
from zole_service.problems import StartupError
from zole_service.redis.checks import require_supported
from zole_service.redis.connection import connect_queue, connect_store
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client, QueueClient
from zole_service.redis.replicas import NotReplicatedError
from zole_service.store_format import claim_store


class Service(Parts):
    """The parts of one process. Each is built when it is first needed.

    A command is not given the service's settings, so `for_command` wakes even the followers that
    its own settings would turn off. Where they are off, a worker clears the task.
    """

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
                Followers: lambda: Followers(
                    features, lambda f: for_command or f.enabled(settings)
                ),
            },
        )

    def close(self) -> None:
        for kind in self.built.keys() & {Client, QueueClient}:
            self.built[kind].disconnect()


def open_service(
    settings: Settings, patience_seconds: float = 0, *, for_command: bool = False
) -> Service:
    """The service, once its store has answered and proved to be one that it may use."""
    give_up = time.monotonic() + patience_seconds
    while True:
        try:
            service = Service(settings, for_command=for_command)
            require_supported(service.get(Client), "--redis-url")
            claim_store(service)
        except redis.RedisError as error:
            if time.monotonic() >= give_up or isinstance(error, redis.AuthenticationError):
                cure = "Check --redis-url." if settings.redis_url else _NO_SERVER
                if isinstance(error, NotReplicatedError):
                    cure = "Start them, or lower --replicas."
                raise StartupError(f"Cannot use Redis: {str(error).rstrip('.')}. {cure}") from error
            time.sleep(0.2)
        else:
            return service


_NO_SERVER = "Start `zole serve` on this data folder, or give --data-dir or --redis-url."
