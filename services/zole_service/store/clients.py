"""redis-py's two clients, made to behave alike: every failure is a `redis.RedisError`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import redis
from redis.exceptions import MovedError, RedisClusterException

from zole_service.store import layout, pulse_keys
from zole_service.store.replicas import WRITES, execute_replicated


class ServerClient(redis.Redis):
    """One server, or the primary that Sentinel names."""

    is_cluster = False
    replicas = 0

    def execute_command(self, *command: Any, **options: Any) -> Any:
        if self.replicas and command[0] in WRITES:
            return self.replicated(command[1], *command, **options)
        return self._execute_command(*command, **options)  # type: ignore[no-untyped-call]

    def replicated(self, key: str, *command: Any, **options: Any) -> Any:
        return execute_replicated(self, self.replicas, key, command, options)

    def servers(self) -> list[Any]:
        return [self]

    def one_shard_per_primary(self) -> list[int]:
        return [0]

    def disconnect(self) -> None:
        self.connection_pool.disconnect()


class ClusterClient(redis.RedisCluster):
    is_cluster = True
    replicas = 0
    _in_doubt = False

    def __init__(self, **options: Any) -> None:
        _translated(super().__init__, **options)

    def execute_command(self, *command: Any, **options: Any) -> Any:
        if self.replicas and command[0] in WRITES:
            return self.replicated(command[1], *command, **options)
        return _translated(super().execute_command, *command, **options)

    def replicated(self, key: str, *command: Any, **options: Any) -> Any:
        def attempt() -> Any:
            if self._in_doubt:
                # A routed command finds out where the key has gone; one sent to a node cannot.
                self.exists(key)
                self._in_doubt = False
            try:
                return execute_replicated(self._primary(key), self.replicas, key, command, options)
            except (MovedError, redis.ConnectionError, redis.TimeoutError):
                self._in_doubt = True
                raise

        try:
            return attempt()
        except MovedError:
            return attempt()

    def pipeline(self, *arguments: Any, **options: Any) -> Any:
        pipeline: Any = super().pipeline(*arguments, **options)  # type: ignore[no-untyped-call]
        pipeline.execute = partial(_translated, pipeline.execute)
        return pipeline

    def pubsub(self, *_: Any, **options: Any) -> Any:
        """Every node hears every message. After an error, ask for a new one: nodes come and go."""
        return self._primary(pulse_keys.PULSE).pubsub(**options)

    def time(self, **options: Any) -> Any:
        """From the node that times outages, wherever a failover has put it."""
        return super().time(target_nodes=self._node(pulse_keys.PULSE))

    def servers(self) -> list[Any]:
        return [self.get_redis_connection(node) for node in self.get_nodes()]  # type: ignore[no-untyped-call]

    def one_shard_per_primary(self) -> list[int]:
        shards = {self._node(layout.index(shard)).name: shard for shard in range(layout.SHARDS)}
        return list(shards.values())

    def disconnect(self) -> None:
        self.disconnect_connection_pools()  # type: ignore[no-untyped-call]

    def _node(self, key: str) -> Any:
        return _translated(self.get_node_from_key, key)

    def _primary(self, key: str) -> Any:
        return self.get_redis_connection(self._node(key))


def _translated(call: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    try:
        return call(*arguments, **options)
    except RedisClusterException as error:
        if isinstance(error.__cause__, redis.AuthenticationError):
            raise error.__cause__ from None
        raise redis.ConnectionError(str(error)) from error
