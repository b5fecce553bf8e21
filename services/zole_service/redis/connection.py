"""Connections to Redis that fail promptly and come back by themselves."""

from typing import Any, cast

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode
from redis.retry import Retry
from redis.sentinel import (
    Sentinel,
    SentinelConnectionPool,
    SentinelManagedConnection,
    SentinelManagedSSLConnection,
)

from zole_service.problems import StartupError
from zole_service.processes.private_redis import private_redis_url
from zole_service.redis.addresses import Address, parse_address
from zole_service.redis.clients import ClusterClient, ServerClient
from zole_service.redis.protocol import Client, QueueClient
from zole_service.redis.sockets import accepting_names, leaving_replicas
from zole_service.settings import StoreSettings

TIMEOUT_SECONDS = 2.0
_SOCKETS: dict[str, Any] = {
    "socket_timeout": TIMEOUT_SECONDS,
    "socket_connect_timeout": TIMEOUT_SECONDS,
    "protocol": 2,
}
_POOL: dict[str, Any] = _SOCKETS | {"max_connections": 64, "timeout": TIMEOUT_SECONDS}
# A Sentinel that is slow to answer is passed over for the next.
_SENTINEL_SOCKETS = _SOCKETS | {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}


class _SentinelPool(SentinelConnectionPool, redis.BlockingConnectionPool):
    """In a burst, callers wait their turn for a connection instead of failing."""


def store_url(settings: StoreSettings) -> str:
    return settings.redis_url or private_redis_url(settings.data_dir)


def store_address(settings: StoreSettings) -> Address:
    return parse_address(store_url(settings), "--redis-url")


def connect_store(settings: StoreSettings) -> Client:
    """One server's client connects when it is first used, and a cluster's at once."""
    client: Client = _connect(store_address(settings))
    client.policy.replicas = settings.replicas
    return client


def connect_queue(settings: StoreSettings) -> QueueClient:
    """A client of its own even on the store's server, since jobs never wait for replicas."""
    url = settings.queue_url
    address = parse_address(url, "--queue-url") if url else store_address(settings)
    if address.kind == "cluster":
        raise StartupError(
            "The job queue cannot run on Redis Cluster. Give --queue-url a Redis of its own, "
            "which needs no persistence."
        )
    return cast(QueueClient, _connect(address))


def connect_replica(settings: StoreSettings, host: str, port: int) -> redis.Redis:
    """One of the store's replicas, at the address that its primary gives for it."""
    address = store_address(settings)
    options: dict[str, Any] = _SOCKETS | address.login | _group_tls(address, redis.SSLConnection)
    options.pop("ssl", None)
    return redis.Redis.from_pool(redis.ConnectionPool(host=host, port=port, **options))


def _connect(address: Address) -> Any:
    options = _POOL | address.login
    if address.kind == "cluster":
        return ClusterClient(
            startup_nodes=[ClusterNode(*host) for host in address.hosts],  # type: ignore[no-untyped-call]
            connection_pool_class=redis.BlockingConnectionPool,
            # Redirections are still followed. Anything else is the caller's to try again.
            retry=Retry(NoBackoff(), 0),
            require_full_coverage=False,
            dynamic_startup_nodes=False,
            **options | _group_tls(address, redis.SSLConnection),
        )
    # Once more at once, for a pooled connection that a restart of Redis left dead.
    options |= {"db": address.db, "retry": Retry(NoBackoff(), 1, (redis.ConnectionError,))}
    if address.kind == "sentinel":
        asking = _SENTINEL_SOCKETS | address.sentinel_login
        if address.tls is not None:
            asking |= {"ssl": True, **address.tls}
        tls = _group_tls(address, SentinelManagedSSLConnection)
        connection = leaving_replicas(tls.get("connection_class", SentinelManagedConnection))
        options |= tls | {"connection_class": connection}
        sentinels = Sentinel(address.hosts, sentinel_kwargs=asking)
        pool = _SentinelPool(address.path, sentinels, **options)  # type: ignore[no-untyped-call]
        return ServerClient(connection_pool=pool)
    if not address.hosts:
        options |= {"connection_class": redis.UnixDomainSocketConnection, "path": address.path}
    else:
        options |= dict(zip(("host", "port"), address.hosts[0], strict=True))
    if address.tls is not None:
        options |= {"connection_class": redis.SSLConnection, **address.tls}
    options["connection_class"] = leaving_replicas(
        options.get("connection_class", redis.Connection)
    )
    return ServerClient(connection_pool=redis.BlockingConnectionPool(**options))  # type: ignore[no-untyped-call]


def _group_tls(address: Address, base: type) -> dict[str, Any]:
    if address.tls is None:
        return {}
    names = [host for host, _ in address.hosts]
    return {"ssl": True, "connection_class": accepting_names(base, names), **address.tls}
