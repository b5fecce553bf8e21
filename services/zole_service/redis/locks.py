"""Locks in Redis, which lapse if their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis.exceptions import LockError

from zole_service.redis.protocol import Client


@contextmanager
def locked(client: Client, key: str, seconds: float, wait_seconds: float = 0) -> Iterator[bool]:
    """Gives whether the lock was taken."""
    lock = client.lock(key, timeout=seconds, sleep=0.01)
    is_held = lock.acquire(blocking=wait_seconds > 0, blocking_timeout=wait_seconds)
    try:
        yield is_held
    finally:
        if is_held:
            with suppress(LockError):
                lock.release()
