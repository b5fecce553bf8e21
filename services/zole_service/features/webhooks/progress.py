"""How far a table's webhooks have got."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis.exceptions import LockError

from zole.instants import Instant
from zole_service.redis import layout
from zole_service.redis.connection import Client

_RESTING_UNTIL = "zole:webhooks:resting-until"
_LOCK_SECONDS = 30
# Longer than any webhook is tried for, so that a stray job finds nothing to send again.
_KEEP_SECONDS = 2 * 24 * 3600


class WebhookProgress:
    def __init__(self, client: Client, table: str) -> None:
        self._client = client
        self._position = layout.of_table(table, "webhook-position")
        self._lock = layout.of_table(table, "webhook-lock")

    @contextmanager
    def alone(self) -> Iterator[bool]:
        """A slow receiver outlasts a lease, and a second job must not overtake the first."""
        lock = self._client.lock(self._lock, timeout=_LOCK_SECONDS, blocking=False)
        is_alone = lock.acquire()
        try:
            yield is_alone
        finally:
            if is_alone:
                with suppress(LockError):
                    lock.release()

    def position(self) -> int:
        return int(self._client.get(self._position) or 0)

    def save(self, seq: int, *, is_over: bool = False) -> None:
        self._client.set(self._position, seq, ex=_KEEP_SECONDS if is_over else None)

    def is_resting(self, now: Instant) -> bool:
        """Whether the receiver, which all tables share, is being left alone."""
        return now < int(self._client.get(_RESTING_UNTIL) or 0)

    def rest(self, now: Instant, milliseconds: int) -> None:
        self._client.set(_RESTING_UNTIL, now + milliseconds, px=10 * milliseconds)
