"""A process's subscriptions to announcements: one connection to each primary that it needs."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import redis
import structlog

from zole_service.redis.protocol import Client

REVOCATIONS = "zole:revocations"  # As in features/players/announce_revocation.lua.
_LISTEN_SECONDS = 0.025
_RETRY_SECONDS = 0.25
_QUIET_SECONDS = 3.0
_log = structlog.get_logger()


class Subscriber:
    """Hears announcements by sharded pub/sub, so that each stays on the primary of its key.

    `revocations` rises whenever a player's token may have been revoked: when that is announced, and
    on each new connection, since it may have been announced while there was none.
    """

    def __init__(
        self,
        client: Client,
        on_news: Callable[[str, bytes], None],
        on_subscribed: Callable[[str], None],
    ) -> None:
        self._client = client
        self._on_news, self._on_subscribed = on_news, on_subscribed
        self.revocations = 0
        self._lock = threading.Lock()
        self._unrouted: set[str] = set()
        # By connection pool: the channels there, and the commands that its thread has yet to send.
        self._primaries: dict[Any, tuple[set[str], deque[tuple[str, str]]]] = {}
        self._warned_at = float("-inf")

    def follow(self, channel: str) -> None:
        """From the next `route` on."""
        with self._lock:
            self._unrouted.add(channel)

    def drop(self, channel: str) -> None:
        with self._lock:
            self._unrouted.discard(channel)
            for channels, commands in self._primaries.values():
                if channel in channels:
                    channels.remove(channel)
                    commands.append(("SUNSUBSCRIBE", channel))

    def route(self) -> None:
        """Give each channel that is new, or has lost its connection, to its primary's thread."""
        for channel in list(self._unrouted):
            pool = self._client.primary_of(channel).connection_pool
            with self._lock:
                is_new = pool not in self._primaries
                channels, commands = self._primaries.setdefault(pool, (set(), deque()))
                self._unrouted.discard(channel)
                channels.add(channel)
                commands.append(("SSUBSCRIBE", channel))
            if is_new:
                threading.Thread(target=self._run, args=[pool], daemon=True).start()

    def _run(self, pool: Any) -> None:
        channels, commands = self._primaries[pool]
        try:
            # A bare connection, since redis-py's `PubSub` makes three system calls before a read.
            connection = pool.get_connection()
            try:
                self._listen(connection, channels, commands)
            finally:
                connection.disconnect()
                pool.release(connection)
        except Exception as error:  # noqa: BLE001 - whatever broke it, a new one is the cure.
            if time.monotonic() - self._warned_at > 2 * _QUIET_SECONDS:
                _log.warning("subscription_lost", error=f"{type(error).__name__}: {error}")
            self._warned_at = time.monotonic()
            time.sleep(_RETRY_SECONDS)
            if self._client.is_cluster and channels:
                with suppress(redis.RedisError):
                    self._client.primaries()  # Asks where the slots are now.
        finally:
            with self._lock:
                del self._primaries[pool]
                self._unrouted |= channels

    def _listen(self, connection: Any, channels: set[str], commands: deque[Any]) -> None:
        connection.send_command("SUBSCRIBE", REVOCATIONS)
        heard, asked = time.monotonic(), False
        while channels:
            if commands:
                batch = [commands.popleft() for _ in range(len(commands))]
                connection.send_packed_command(connection.pack_commands(batch))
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
                continue
            heard, asked = time.monotonic(), False
            match message:
                case [b"smessage", channel, announcement]:
                    self._on_news(channel.decode(), announcement)
                case [b"message" | b"subscribe", _, _]:
                    self.revocations += 1
                case [b"ssubscribe", channel, _]:
                    # What came before a subscription, or while one was broken, was not announced.
                    self._on_subscribed(channel.decode())
                case [b"sunsubscribe", channel, _] if channel.decode() in channels:
                    # Redis says this when a slot moves. Asking again then fails, and reroutes.
                    commands.append(("SSUBSCRIBE", channel.decode()))
