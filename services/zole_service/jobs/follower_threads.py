"""A worker's two threads for followers: one leases shards, and the other follows them."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import redis
import structlog

from zole_service.eventstore.outbox import BATCH
from zole_service.jobs.following import Dispatcher
from zole_service.logs import RedisTrouble
from zole_service.parts import Parts
from zole_service.redis import heartbeat_keys, layout
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

FOLLOWERS_QUEUE = "results"  # Every worker of this queue also runs followers.
LEASE_MS = 4_000
_RENEW_SECONDS = 1.0
_WAIT_MS = 900
_GATHER_SECONDS = 0.1  # Most of a batch's cost is the same for one entry as for fifty.
_CLUSTER_GATHER_SECONDS = 0.2  # There the outboxes are polled.
_BEHIND_SECONDS = 0.02  # Lets the worker's jobs in.
_RETRY_SECONDS = 1.0

_lua = Scripts(__file__)
_log = structlog.get_logger()


class ShardLeases:
    """One worker's share of the shards. Leases only divide the work: nothing is lost without."""

    def __init__(self, client: Client, now: Now) -> None:
        self._client, self._now, self._worker = client, now, secrets.token_hex(6)
        self.shards: list[int] = []

    def renew(self, lease_ms: int = LEASE_MS) -> None:
        """Give up what is over a fair share, or take free shards up to it."""
        keys = heartbeat_keys.FOLLOWING_WORKERS, heartbeat_keys.SHARD_OWNERS
        arguments = self._worker, self._now(), lease_ms, layout.SHARDS
        self.shards = _lua.run(self._client, "lease_shards", keys, *arguments)

    def release(self) -> None:
        self.renew(lease_ms=0)


@contextmanager
def following(parts: Parts) -> Iterator[None]:
    """Run the followers in the background until the block ends."""
    client, stop = parts.get(Client), threading.Event()
    client.batch_commands()
    leases = ShardLeases(client, parts.get(Now))
    leasing = threading.Thread(target=_keep_leases, args=(leases, stop), daemon=True)
    leasing.start()
    threading.Thread(target=_follow, args=(parts, leases, stop), daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        leasing.join(timeout=2)


def _keep_leases(leases: ShardLeases, stop: threading.Event) -> None:
    trouble = RedisTrouble()
    while not stop.is_set():
        with trouble:
            leases.renew()
        stop.wait(_RENEW_SECONDS)
    with suppress(redis.RedisError):
        leases.release()


def _follow(parts: Parts, leases: ShardLeases, stop: threading.Event) -> None:
    gather = _CLUSTER_GATHER_SECONDS if parts.get(Client).is_cluster else _GATHER_SECONDS
    trouble, pause, retry_at = RedisTrouble(), gather, 0.0
    while not stop.wait(pause):
        pause = _RETRY_SECONDS  # Unless this round succeeds.
        try:
            with trouble:
                dispatcher, has_retried = parts.get(Dispatcher), False
                most = dispatcher.dispatch(leases.shards, _WAIT_MS if retry_at else None)
                if time.monotonic() >= retry_at:
                    has_retried = dispatcher.retry(leases.shards)
                    retry_at = 0 if has_retried else time.monotonic() + _RETRY_SECONDS
                pause = _BEHIND_SECONDS if has_retried or most == BATCH else gather
        except Exception:  # noqa: BLE001  The same batch is read again.
            _log.exception("following_failed")
