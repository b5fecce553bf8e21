"""Whether a Redis is set up to keep what it is given, and whether it can take a move now."""

import redis

from zole_service.problems import StartupError
from zole_service.redis import layout
from zole_service.redis.durability import online_replicas
from zole_service.redis.protocol import Client
from zole_service.redis.replicas import NotDurableError
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


def require_writable(client: Client) -> None:
    """Raise the `RedisError` that a move at some table would meet."""
    if client.is_cluster:
        # Refused, as a move is, while a shard's slot has no primary or is halfway to a new one.
        pipeline = client.pipeline(transaction=False)
        for shard in range(layout.SHARDS):
            pipeline.exists(layout.in_shard(shard, "index"), layout.in_shard(shard, "absent"))
        pipeline.execute()
    for shard in client.one_shard_per_primary():
        _lua.run(client, "probe", [layout.in_shard(shard, "index")])


def require_supported(client: Client, flag: str) -> None:
    """Refuse a server on which nothing would work, before its errors say so less clearly."""
    if client.is_cluster:
        return
    info = client.info()
    if info.get("cluster_enabled"):
        cure = "Write redis+cluster://." if flag == "--redis-url" else "Give it a plain Redis."
        raise StartupError(f"{flag} names a node of a Redis Cluster. {cure}")
    if "sentinel_masters" in info:
        raise StartupError(f"{flag} names a Sentinel. Write redis+sentinel://HOST:PORT/NAME.")
    if int(str(info.get("redis_version", 7)).partition(".")[0]) < 7:
        raise StartupError(f"{flag} names Redis {info['redis_version']}. Use 7.0 or later.")


def inspect_store(client: Client) -> list[str]:
    """Refuse a store that may evict or forget. Returns a warning for each risk that is left."""
    warnings: list[str] = []
    for server in client.servers():
        try:
            # INFO rather than CONFIG, which hosted servers disable.
            info = server.info()
        except redis.RedisError as error:
            warnings.append(f"A Redis server's settings could not be checked: {error}")
            continue
        if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
            raise StartupError(
                f"Redis may evict keys: its maxmemory-policy is {policy}. Set it to noeviction."
            )
        if info.get("role") == "master" and client.policy.replicas is not None:
            warnings += _replication(online_replicas(info), client.policy.replicas)
    for primary in client.durabilities():
        try:
            if not primary.replicas() and primary.hides_config:
                warnings.append(
                    "Redis does not tell its appendfsync. Unless it is always, a power cut can "
                    "lose moves."
                )
        except NotDurableError as error:
            raise StartupError(str(error)) from error
        except redis.RedisError as error:
            warnings.append(f"A Redis server's settings could not be checked: {error}")
    return list(dict.fromkeys(warnings))


def _replication(connected: int, required: int) -> list[str]:
    if connected > required:
        return [
            f"A primary has {connected} replicas and moves wait for {required}, so a failover can "
            "promote one that lacks acknowledged moves. Without --replicas they wait for all."
        ]
    if connected < required:
        return [f"A primary has {connected} replicas, and takes no move until it has {required}."]
    return []
