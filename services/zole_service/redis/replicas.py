"""Holding an answer back until replicas have what it tells of.

WAIT vouches only for what its own connection has written. So the command, a write that leaves
nothing behind, and WAIT travel together: the replicas then have all that the command wrote or saw,
even if it was a read, or a repeat that changed nothing.
"""

from pathlib import Path
from typing import Any

import redis

# Plain commands that wait too, so that a player's token is as safe as their moves.
WRITES = frozenset({"DEL", "HDEL", "HSET", "HSETNX", "SADD", "SET", "SREM", "XADD", "ZADD", "ZREM"})

_WAIT_MS = 1_000
_BARRIER = Path(__file__).with_name("barrier.lua").read_bytes()


class NotDurableError(redis.RedisError):
    """Redis answers, but could lose a change. Clients may see the message, which has the cure."""


class NotReplicatedError(NotDurableError):
    """The primary may hold the change, but nobody may be told so yet."""


def execute_replicated(
    primary: Any,
    replicas: int,
    key: str | bytes,
    command: tuple[Any, ...],
    options: dict[str, Any],
    only_on: str | None = None,
) -> Any:
    """`only_on` is the replication id of a primary that has no replica left to wait for.

    A connection may still reach the primary that it replaced, which must confirm nothing.
    """
    pipeline = primary.pipeline(transaction=False)
    pipeline.execute_command(*command, **options)
    pipeline.eval(_BARRIER, 1, _beside(key.encode() if isinstance(key, str) else key))
    pipeline.wait(replicas, _WAIT_MS)
    if only_on:
        pipeline.info("replication")
    # Left to raise, the pipeline would quote the command's arguments in its message.
    replies = pipeline.execute(raise_on_error=False)
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply
    if only_on and replies[3]["master_replid"] != only_on:
        raise NotReplicatedError("a failover has replaced the primary that answered")
    if (answered := replies[2]) < replicas:
        raise NotReplicatedError(
            f"{answered} of {replicas} replicas answered in {_WAIT_MS} ms. The operator can bring "
            f"the rest back, or go on without them by restarting with --replicas {answered}. With "
            "no such flag, `zole replicas forget` drops those that are gone for good."
        )
    return replies[0]


def _beside(key: bytes) -> bytes:
    """An unused key in the same slot of a cluster."""
    return key + b":barrier" if b"{" in key else b"zole:{%b}:barrier" % key
