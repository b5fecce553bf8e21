"""Giving back what a crowd of watchers made this process take."""

from zole_service.app import Service


def shrink(service: Service) -> None:
    """A crowd's arrival fills the pool of connections to Redis, which never shrinks by itself."""
    for server in service.redis.servers():
        server.connection_pool.disconnect(inuse_connections=False)
