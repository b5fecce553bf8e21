"""The one place where the parts are wired together."""

import time
from collections.abc import Callable
from functools import cached_property

import redis

from zole.instants import Instant
from zole_service.eventstore.archived_streams import ArchivedStreams
from zole_service.eventstore.format import claim_store
from zole_service.eventstore.index import Index
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.repository import Tables
from zole_service.eventstore.schedule import Duties, Feed
from zole_service.features.players.records import Players
from zole_service.monitoring.heartbeats import Pulse
from zole_service.monitoring.totals import Totals
from zole_service.processes.failure import StartupError
from zole_service.redis.checks import require_supported
from zole_service.redis.connection import Client, connect_queue, connect_store, redis_time
from zole_service.redis.replicas import NotReplicatedError
from zole_service.settings import Settings


class Service:
    """Redis's clock is the only one. Tests move it with `adjust_time`.

    A command is not told whether the service sends webhooks, so `for_command` always marks them
    as owed. Where none are sent, a worker clears the mark.
    """

    def __init__(
        self,
        settings: Settings,
        adjust_time: Callable[[Instant], Instant] = lambda now: now,
        *,
        for_command: bool = False,
    ) -> None:
        self.settings = settings
        self.keyring = Keyring(settings.data_dir)
        self.redis = connect_store(settings)
        self._adjust_time = adjust_time

        marks_webhooks = for_command or settings.webhook_url
        feeds: list[Feed] = ["results", "webhook"] if marks_webhooks else ["results"]
        self.streams = ArchivedStreams(self.redis, self.keyring, settings)
        self.tables = Tables(
            self.streams, self.keyring, feeds, lambda: redis_time(self.redis), adjust_time
        )
        self.duties = Duties(self.redis)
        self.index = Index(self.redis)
        self.players = Players(self.redis, self.keyring)
        self.pulse = Pulse(self.redis, settings.outage_seconds * 1000)
        self.totals = Totals(self.redis)

    @cached_property
    def queue_redis(self) -> Client:
        """Made on first use, so that the audit of a cluster needs no queue."""
        return connect_queue(self.settings)

    def now(self) -> Instant:
        return self._adjust_time(redis_time(self.redis))

    def close(self) -> None:
        self.redis.disconnect()
        if "queue_redis" in vars(self):
            self.queue_redis.disconnect()


def open_service(
    settings: Settings, patience_seconds: float = 0, *, for_command: bool = False
) -> Service:
    """The service, once its store has answered and proved to be one that it may use."""
    give_up = time.monotonic() + patience_seconds
    while True:
        try:
            service = Service(settings, for_command=for_command)
            require_supported(service.redis, "--redis-url")
            claim_store(service.redis, service.keyring)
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
