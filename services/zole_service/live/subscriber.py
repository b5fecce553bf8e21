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
        self,
        client: Client,
        on_news: Callable[[str, int | None], None],
        on_subscribed: Callable[[str], None],
    ) -> None:
        self._client = client
        self._on_news, self._on_subscribed = on_news, on_subscribed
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
                self._connect_and_listen()
            except Exception as error:  # noqa: BLE001 - whatever broke it, a new one is the cure.
                if not failing or time.monotonic() - started > 2 * _QUIET_SECONDS:
                    _log.warning("subscription_lost", error=f"{type(error).__name__}: {error}")
                failing = True
                time.sleep(_RETRY_SECONDS)

    def _connect_and_listen(self) -> None:
        # A bare connection, since redis-py's `PubSub` makes three system calls before each read.
        pool = self._client.pubsub().connection_pool
        connection = pool.get_connection()
        try:
            self._listen(connection)
        finally:
            connection.disconnect()
            pool.release(connection)

    def _listen(self, connection: Any) -> None:
        if self._channels:
            connection.send_command("SUBSCRIBE", *self._channels)
        heard, asked = time.monotonic(), False
        while not self._stopped:
            if self._changes:
                self._apply_changes(connection)
            try:
                message = connection.read_response(
                    timeout=_LISTEN_SECONDS, disconnect_on_error=False
                )
            except redis.TimeoutError:
                quiet = time.monotonic() - heard
                if asked and quiet > 2 * _QUIET_SECONDS:
                    raise redis.TimeoutError("Redis does not answer a ping") from None
                if not asked and quiet > _QUIET_SECONDS:
                    connection.send_command("PING")
                    heard, asked = time.monotonic() - _QUIET_SECONDS, True
            else:
                heard, asked = time.monotonic(), False
                self._handle(message)

    def _handle(self, message: Any) -> None:
        match message:
            case [b"message", channel, seq]:
                self._on_news(channel.decode(), int(seq) if seq.isdigit() else None)
            case [b"subscribe", channel, _]:
                # Whatever came before a subscription, or while one was broken, was not announced.
                self._on_subscribed(channel.decode())

    def _apply_changes(self, connection: Any) -> None:
        changes = [self._changes.popleft() for _ in range(len(self._changes))]
        # All are noted before any is sent, since sending can fail.
        for wanted, channel in changes:
            (self._channels.add if wanted else self._channels.discard)(channel)
        for wanted, run in groupby(changes, key=lambda change: change[0]):
            command = "SUBSCRIBE" if wanted else "UNSUBSCRIBE"
            connection.send_command(command, *(channel for _, channel in run))
