"""Connections to Redis that fail promptly and come back by themselves."""

from typing import Any, TypeAlias

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from zole_service.runtime.failure import StartupError
from zole_service.runtime.private_redis import private_redis_url
from zole_service.settings import Settings

# redis-py's annotations cover its sync and async clients at once, so no reply has a usable type.
Client: TypeAlias = Any

_TIMEOUT_SECONDS = 2.0


def store_url(settings: Settings) -> str:
    return settings.redis_url or private_redis_url(settings.data_dir)


def connect_store(settings: Settings) -> Client:
    return _connect(store_url(settings))


def connect_queue(settings: Settings) -> Client:
    """A client of its own even on the store's server, since RQ lengthens its timeouts."""
    return _connect(settings.queue_url or store_url(settings))


def redis_time(client: Client) -> int:
    seconds, microseconds = client.time()
    return int(seconds * 1000 + microseconds // 1000)


def _connect(url: str) -> Client:
    try:
        pool = redis.BlockingConnectionPool.from_url(
            url,
            max_connections=64,
            timeout=_TIMEOUT_SECONDS,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            # Once more at once, for a pooled connection that a restart of Redis left dead.
            retry=Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
            protocol=2,
        )
    except ValueError as error:
        raise StartupError(f"That is not a Redis URL: {error}") from error
    return redis.Redis(connection_pool=pool)
