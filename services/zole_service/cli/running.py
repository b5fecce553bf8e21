"""How each of the service's long-lived processes starts and stops."""

import gc
import os
import signal
import threading

import redis
import structlog

from zole_service.app import Settings
from zole_service.problems import StartupError
from zole_service.redis.checks import inspect_store, require_supported
from zole_service.redis.permissions import require_permitted
from zole_service.redis.protocol import Client, QueueClient
from zole_service.service import Service, open_service

_log = structlog.get_logger()


def start_service(settings: Settings, patience_seconds: float = 30, *, warn: bool) -> Service:
    """The service, on a store that keeps moves and with a queue that jobs can run on."""
    warnings: list[str] = []

    def inspect(store: Client) -> None:
        store.policy.refuses_volatile = not settings.accept_data_loss
        require_permitted(store)
        warnings[:] = inspect_store(store)

    service = open_service(settings, patience_seconds, inspect=inspect)
    if settings.accept_data_loss:
        warnings.append("--accept-data-loss is on, so a crash of Redis may lose moves.")
    try:
        require_supported(service.get(QueueClient), "--queue-url")
    except redis.AuthenticationError as error:
        raise StartupError(f"Cannot use the queue's Redis: {error} Check --queue-url.") from error
    except redis.RedisError as error:
        warnings.append(f"The queue's Redis does not answer yet: {error}")
    for warning in warnings if warn else ():
        _log.warning("redis_at_risk", detail=warning)
    return service


def spare_the_collector() -> None:
    """Call it once all is imported. Collections then skip all that, and stall no move."""
    gc.freeze()


def exit_on_signals() -> None:
    """While waiting for Redis or compiling. Nothing is in hand, and the compiler cannot unwind."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))


def stop_on_signals() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # In a thread, because the signal may arrive while this one holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop
