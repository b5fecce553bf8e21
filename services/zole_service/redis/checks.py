"""Whether a Redis is set up to keep what it is given, and whether it can take a move now."""

from contextlib import suppress

import redis

from zole_service.problems import StartupError
from zole_service.redis import layout
from zole_service.redis.protocol import Client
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
    """Refuse a store that may evict. Returns a warning for each other way to lose moves."""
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
        warnings += _persistence(server, bool(info.get("aof_enabled")))
        if info.get("role") == "master":
            warnings += _replication(info.get("connected_slaves", 0), client.replicas)
    return list(dict.fromkeys(warnings))


def _persistence(server: Client, appends: bool) -> list[str]:
    if not appends:
        return [
            "Redis does not persist moves: a restart loses all since its last snapshot, if any. "
            "Set appendonly yes and appendfsync always."
        ]
    fsync = None
    with suppress(redis.ResponseError):
        fsync = server.config_get("appendfsync").get("appendfsync")
    if fsync is None:
        return ["Redis does not tell its appendfsync. Unless it is always, a crash can lose moves."]
    if fsync != "always":
        return [f"Redis has appendfsync {fsync}, so a crash can lose moves. Set it to always."]
    return []


def _replication(connected: int, required: int) -> list[str]:
    if connected > required:
        return [
            f"A primary has {connected} replicas and moves wait for {required}, so a failover can "
            f"promote one that lacks acknowledged moves. Set --replicas {connected}."
        ]
    if connected < required:
        return [f"A primary has {connected} replicas, and takes no move until it has {required}."]
    return []
