"""What keeps a write safe on one primary: its disk, and the replicas that must confirm it.

Replicas come and go and settings can be changed, so a process looks again as it works. A replica
that has dropped off can still be promoted, so it still counts. A cluster lists such replicas
itself. For any other Redis, their number is kept in the store.
"""

import math
import re
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import redis

from zole_service.redis import layout
from zole_service.redis.replicas import NotDurableError

# The field of the store's stamp that holds the number of replicas and the primary's replication id.
REPLICAS_FIELD = "replicas"
LOOK_SECONDS = 0.1
_TURN_SECONDS = 1.0  # Or callers would wait for a silent server one after another.

_SAFE_CONFIG = {"appendfsync": "always", "no-appendfsync-on-rewrite": "no"}
_REPLICA = re.compile(r"slave\d+")


@dataclass
class Policy:
    """What a client asks of its primaries. With `replicas` None it waits for all of them.

    One that `refuses_volatile` makes no write that neither a disk nor a replica would keep.
    """

    replicas: int | None = 0
    refuses_volatile: bool = False


class Durability:
    """The latest look at one primary."""

    def __init__(self, server: Any, policy: Policy, *, in_cluster: bool = False) -> None:
        self._server, self._policy, self._in_cluster = server, policy, in_cluster
        self._looked_at, self._looking = -math.inf, threading.Lock()
        self._counted = 0
        self._disk_fault: str | None = None
        self._eviction = "noeviction"
        self.hides_config = False
        self.cluster_has_replicas = False
        self.has_had_replicas = False  # Outside a cluster, until they are forgotten.
        self.replication_id: str | None = None

    def replicas(self) -> int:
        """How many must confirm a write. Raises if none will, and the disk would not keep it."""
        if self._policy.replicas is not None and not self._policy.refuses_volatile:
            return self._policy.replicas
        now = time.monotonic()
        if now - self._looked_at > (2 * LOOK_SECONDS if self._looking.locked() else LOOK_SECONDS):
            self._share_a_look(now - LOOK_SECONDS)
        if self._eviction != "noeviction" and self._policy.refuses_volatile:
            raise NotDurableError(
                f"Redis may evict keys: its maxmemory-policy is {self._eviction}. "
                "The operator must set it to noeviction."
            )
        replicas = self._counted if self._policy.replicas is None else self._policy.replicas
        if self._disk_fault and not replicas:
            raise NotDurableError(
                f"Redis has {self._disk_fault} and no replica confirms its writes, so a crash "
                "would lose acknowledged moves. The operator can set appendonly yes and "
                "appendfsync always, add a replica, or take the risk with --accept-data-loss on."
            )
        return replicas

    def _share_a_look(self, since: float) -> None:
        """One caller looks for all who wait, or a busy process would do little else but look."""
        has_turn = self._looking.acquire(timeout=_TURN_SECONDS)
        try:
            if self._looked_at < since:
                self.look()
        finally:
            if has_turn:
                self._looking.release()

    def look(self) -> None:
        began, policy = time.monotonic(), self._policy
        pipeline = self._server.pipeline(transaction=False)
        pipeline.info("replication", "persistence", "memory")
        if self._in_cluster:
            pipeline.execute_command("CLUSTER", "NODES")
        else:
            pipeline.hget(layout.STORE, REPLICAS_FIELD)
        if policy.refuses_volatile and not self.hides_config:
            pipeline.config_get(*_SAFE_CONFIG)
        info, known, *asked = pipeline.execute(raise_on_error=False)
        for reply in (info, known):
            if isinstance(reply, Exception):
                raise reply
        config = asked[0] if asked else {}
        if isinstance(config, Exception):  # Hosted servers disable CONFIG.
            self.hides_config, config = True, {}
        listed = self._in_the_cluster(info, known) if self._in_cluster else 0
        # A demoted server refuses writes. What it showed as a primary stands until another answers.
        if info.get("role") == "master":
            if policy.replicas is None:
                self._counted = listed if self._in_cluster else self._remembered(info, known)
            self.replication_id = info.get("master_replid")
            self._disk_fault = _disk_fault(info, config) if policy.refuses_volatile else None
            self._eviction = info.get("maxmemory_policy", "noeviction")
        if policy.replicas is None and not self._in_cluster:
            self.has_had_replicas = bool(self._counted or known) or info.get("role") == "slave"
        self._looked_at = began

    def _in_the_cluster(self, info: Mapping[str, Any], listing: bytes) -> int:
        """A new replica can be in step before the cluster's gossip has told of it."""
        nodes = [line.split() for line in listing.splitlines()]
        own_id = next(id for id, _, flags, *_ in nodes if b"myself" in flags)
        followed = [primary for _, _, flags, primary, *_ in nodes if b"slave" in flags]
        count = max(followed.count(own_id), online_replicas(info))
        self.cluster_has_replicas = bool(count or followed)
        return count

    def _remembered(self, info: Mapping[str, Any], record: bytes | None) -> int:
        """The most replicas that have been in step at once, less any that has been promoted."""
        number, _, seen_under = (record or b"0").decode().partition(" ")
        count = int(number)
        if count and seen_under == info["master_replid2"] and self._has_been_a_replica():
            count -= 1
        count = max(count, online_replicas(info))
        latest = f"{count} {info['master_replid']}".encode()
        if (count or record) and latest != record:
            # A pipeline waits for no replica. A Redis that refuses this refuses moves too.
            with suppress(redis.ResponseError):
                pipeline = self._server.pipeline(transaction=False)
                pipeline.hset(layout.STORE, REPLICAS_FIELD, latest).execute()
        return count

    def _has_been_a_replica(self) -> bool:
        """Tells a promotion from a restart on a snapshot, which also keeps the previous id."""
        return bool(self._server.info("stats").get("total_net_repl_input_bytes"))


def online_replicas(info: Mapping[str, Any]) -> int:
    """Without those that are still receiving their copy of the data."""
    return sum(each["state"] == "online" for each in listed_replicas(info))


def listed_replicas(info: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """What a primary's INFO says of each replica that is connected."""
    return [each for name, each in info.items() if _REPLICA.fullmatch(name)]


def _disk_fault(info: Mapping[str, Any], config: Mapping[str, str]) -> str | None:
    """The setting, if any, by which Redis answers before a write is on its disk."""
    if not info.get("aof_enabled"):
        return "appendonly no"
    wrong = (f"{name} {value}" for name, value in config.items() if value != _SAFE_CONFIG[name])
    return next(wrong, None)
