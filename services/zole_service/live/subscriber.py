"""The one Redis subscription of a process. It only says which topics to read again."""

import time
from collections import deque
from collections.abc import Callable
from itertools import groupby
from typing import Any

import redis
import structlog

from zole_service.redis.protocol import Client

_LISTEN_SECONDS = 0.025
_RETRY_SECONDS = 0.25
_QUIET_SECONDS = 3.0
_log = structlog.get_logger()


class Subscriber:
    """The thread that listens for announcements.

    Only `run` touches the connection. The other methods leave word for it.
    """

    def __init__(
        self, client: Client, on_news: Callable[[str], None], on_subscribed: Callable[[str], None]
    ) -> None:
        self._client = client
        # Whatever came before a subscription, or while one was broken, was not announced to us.
        self._handlers = {"message": on_news, "subscribe": on_subscribed}
        self._channels: set[str] = set()
        self._changes: deque[tuple[bool, str]] = deque()
        self._stopped = False

    def follow(self, channel: str) -> None:
        self._changes.append((True, channel))

    def drop(self, channel: str) -> None:
        self._changes.append((False, channel))

    def stop(self) -> None:
        self._stopped = True

    def run(self) -> None:
        failing = False
        while not self._stopped:
            started = time.monotonic()
            try:
                with self._client.pubsub() as subscription:
                    self._listen(subscription)
            except Exception as error:  # noqa: BLE001 - whatever broke it, a new one is the cure.
                if not failing or time.monotonic() - started > 2 * _QUIET_SECONDS:
                    _log.warning("subscription_lost", error=f"{type(error).__name__}: {error}")
                failing = True
                time.sleep(_RETRY_SECONDS)

    def _listen(self, subscription: Any) -> None:
        if self._channels:
            subscription.subscribe(*self._channels)
        heard, asked = time.monotonic(), False
        while not self._stopped:
            self._apply_changes(subscription)
            message = subscription.get_message(timeout=_LISTEN_SECONDS)
            quiet = time.monotonic() - heard
            if message is not None:
                heard, asked = time.monotonic(), False
                if handle := self._handlers.get(message["type"]):
                    handle(message["channel"].decode())
            elif asked and quiet > 2 * _QUIET_SECONDS:
                raise redis.TimeoutError("Redis does not answer a ping")
            elif not asked and quiet > _QUIET_SECONDS:
                subscription.ping()
                heard, asked = time.monotonic() - _QUIET_SECONDS, True

    def _apply_changes(self, subscription: Any) -> None:
        changes = [self._changes.popleft() for _ in range(len(self._changes))]
        # All are noted before any is sent, since sending can fail.
        for wanted, channel in changes:
            (self._channels.add if wanted else self._channels.discard)(channel)
        for wanted, run in groupby(changes, key=lambda change: change[0]):
            send = subscription.subscribe if wanted else subscription.unsubscribe
            send(*(channel for _, channel in run))
