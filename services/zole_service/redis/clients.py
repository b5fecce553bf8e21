"""redis-py's two clients, made to behave alike: every failure is a `redis.RedisError`."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import redis
from redis.exceptions import MovedError, RedisClusterException

from zole_service.redis import heartbeat_keys, layout
from zole_service.redis.batching import Batches, Command, Gather, PipelinedConnection
from zole_service.redis.durability import Durability, Policy
from zole_service.redis.replicas import WRITES, execute_replicated
from zole_service.redis.scanning import WholeScans

_BATCHED = frozenset({"EVALSHA", "HGET", "HMGET", "TIME", "XRANGE", "XREVRANGE"})
_SEARCH_SECONDS = 0.25


class ServerClient(WholeScans, redis.Redis):  # type: ignore[misc]
    """One server, or the primary that Sentinel names."""

    is_cluster = False
    _batches: Batches | None = None

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.policy = Policy()
        self._durability = Durability(self, self.policy)
        # The outboxes' reader takes the reply as it comes.
        self.set_response_callback("XREAD", lambda reply, **_: reply or [])

    @property
    def has_replicas(self) -> bool:
        """Also after the only one is promoted: some connections may still reach the old primary.

        That may hold changes which were never confirmed, so what is read must still be checked.
        """
        return self._durability.replicas() > 0 or self._durability.has_had_replicas

    def durabilities(self) -> list[Durability]:
        return [self._durability]

    def batch_commands(self, gather: Gather = None) -> None:
        """For a process that serves many requests or jobs at once. See `Batches`."""
        self._batches = Batches(PipelinedConnection(self).send, gather)

    def execute_command(self, *command: Any, **options: Any) -> Any:
        if command[0] in WRITES and self.has_replicas:
            return self.replicated(command[1], *command, **options)
        if self._batches and command[0] in _BATCHED:
            (reply,) = self._batches.send([command])
            if isinstance(reply, Exception):
                raise reply
            parse = self.response_callbacks.get(command[0])  # type: ignore[no-untyped-call]
            return parse(reply) if parse else reply
        return self._execute_command(*command, **options)  # type: ignore[no-untyped-call]

    def replicated(self, key: str, *command: Any, **options: Any) -> Any:
        look, replicas = self._durability, self._durability.replicas()
        only_on = look.replication_id if look.has_had_replicas and not replicas else None
        return execute_replicated(self, replicas, key, command, options, only_on)

    def execute_many(self, commands: Sequence[Command], *, raises: bool = True) -> list[Any]:
        """The replies to commands that are safe to repeat, in one round trip.

        It takes less CPU than redis-py's pipeline. Unless it `raises`, an error is a reply too.
        """
        if not commands:
            return []
        replies = self._batches.send(commands) if self._batches else self._send_alone(commands)
        for reply in replies:
            if raises and isinstance(reply, Exception):
                raise reply
        return replies

    def _send_alone(self, commands: Sequence[Command]) -> list[Any]:
        connection = PipelinedConnection(self)
        try:
            return connection.send(commands)
        finally:
            connection.release()

    def servers(self) -> list[Any]:
        return [self]

    def primaries(self) -> list[Any]:
        return [self]

    def primary_of(self, key: str) -> Any:
        return self

    def one_shard_per_primary(self) -> list[int]:
        return [0]

    def disconnect(self) -> None:
        self.connection_pool.disconnect()


class ClusterClient(WholeScans, redis.RedisCluster):  # type: ignore[misc]
    """The client of a Redis Cluster."""

    is_cluster = True
    _in_doubt = _has_had_replicas = False

    def __init__(self, **options: Any) -> None:
        self.policy = Policy()
        self._durabilities: dict[str, Durability] = {}
        _translated(super().__init__, **options)
        nodes: Any = self.nodes_manager
        nodes.initialize = _NodeSearch(nodes.initialize)

    @property
    def has_replicas(self) -> bool:
        """Whether any primary has. A write that is redirected may end up on any of them."""
        if self.policy.replicas is not None:
            return self.policy.replicas > 0
        if not self._has_had_replicas:
            self._on_primary(heartbeat_keys.PULSE, lambda node: self._durability(node).replicas())
            looks = list(self._durabilities.values())
            self._has_had_replicas = any(each.cluster_has_replicas for each in looks)
        return self._has_had_replicas

    def durabilities(self) -> list[Durability]:
        return [self._durability(node) for node in self.get_primaries()]  # type: ignore[no-untyped-call]

    def batch_commands(self, gather: Gather = None) -> None:
        """Not on a cluster, where one silent node would hold up the commands for all."""

    def execute_command(self, *command: Any, **options: Any) -> Any:
        if command[0] in WRITES and self.has_replicas:
            return self.replicated(command[1], *command, **options)
        if command[0] == "EVALSHA" and self.policy.refuses_volatile and not self.has_replicas:
            # This raises if the primary of the script's first key has stopped syncing its disk.
            self._on_primary(command[3], lambda node: self._durability(node).replicas())
        return _translated(super().execute_command, *command, **options)

    def replicated(self, key: str, *command: Any, **options: Any) -> Any:
        def execute(node: Any) -> Any:
            server, replicas = self.get_redis_connection(node), self._durability(node).replicas()
            return execute_replicated(server, replicas, key, command, options)

        return self._on_primary(key, execute)

    def _on_primary(self, key: str, use: Callable[[Any], Any]) -> Any:
        def attempt() -> Any:
            if self._in_doubt:
                # A routed command finds out where the key has gone; one sent to a node cannot.
                self.exists(key)
                self._in_doubt = False
            try:
                return use(self._node(key))
            except (MovedError, redis.ConnectionError, redis.TimeoutError):
                self._in_doubt = True
                raise

        try:
            return attempt()
        except MovedError:
            return attempt()

    def _durability(self, node: Any) -> Durability:
        if node.name not in self._durabilities:
            server = self.get_redis_connection(node)
            self._durabilities[node.name] = Durability(server, self.policy, in_cluster=True)
        return self._durabilities[node.name]

    def pipeline(self, *arguments: Any, **options: Any) -> Any:
        pipeline: Any = super().pipeline(*arguments, **options)  # type: ignore[no-untyped-call]
        pipeline.execute = partial(_translated, pipeline.execute)
        return pipeline

    def execute_many(self, commands: Sequence[Command], *, raises: bool = True) -> list[Any]:
        if len(commands) == 1 and raises:  # A pipeline costs several times as much.
            return [_translated(super().execute_command, *commands[0])]
        pipeline = self.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        return list(pipeline.execute(raise_on_error=raises))

    def pubsub(self, *_: Any, **options: Any) -> Any:
        """Every node hears every message. After an error, ask for a new one: nodes come and go."""
        return self.primary_of(heartbeat_keys.PULSE).pubsub(**options)

    def time(self, **options: Any) -> Any:
        """From the node that times outages, wherever a failover has put it."""
        return super().time(target_nodes=self._node(heartbeat_keys.PULSE))

    def servers(self) -> list[Any]:
        return [self.get_redis_connection(node) for node in self.get_nodes()]  # type: ignore[no-untyped-call]

    def primaries(self) -> list[Any]:
        """As the cluster has them now, and not as this client last heard."""
        self.nodes_manager.initialize()
        return [self.get_redis_connection(node) for node in self.get_primaries()]  # type: ignore[no-untyped-call]

    def one_shard_per_primary(self) -> list[int]:
        shards = {
            self._node(layout.in_shard(shard, "index")).name: shard
            for shard in range(layout.SHARDS)
        }
        return list(shards.values())

    def disconnect(self) -> None:
        self.disconnect_connection_pools()  # type: ignore[no-untyped-call]

    def _node(self, key: str) -> Any:
        return _translated(self.get_node_from_key, key)

    def primary_of(self, key: str) -> Any:
        return self.get_redis_connection(self._node(key))


class _NodeSearch:
    """Asking who holds which slot costs a timeout for each silent node, so callers don't wait."""

    def __init__(self, search: Callable[..., None]) -> None:
        self._search = search
        self._thread: threading.Thread | None = None

    def __call__(self, *arguments: Any, **options: Any) -> None:
        thread = self._thread
        if thread is None or not thread.is_alive():
            thread = threading.Thread(target=self._run, args=arguments, kwargs=options, daemon=True)
            thread.start()
            self._thread = thread
        if thread is not threading.current_thread():
            thread.join(_SEARCH_SECONDS)

    def _run(self, *arguments: Any, **options: Any) -> None:
        # The next command fails in its turn, and asks again.
        with suppress(RedisClusterException, redis.RedisError):
            self._search(*arguments, **options)


def _translated(call: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    try:
        return call(*arguments, **options)
    except RedisClusterException as error:
        if isinstance(error.__cause__, redis.AuthenticationError):
            raise error.__cause__ from None
        raise redis.ConnectionError(str(error)) from error
