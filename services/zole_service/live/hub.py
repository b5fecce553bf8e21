"""The watchers of one API process, and the threads that serve them while there are any.

Under the gevent server the threads are greenlets. Nothing waits while it holds the lock.
"""

import threading
import time
from collections import OrderedDict
from typing import Any

import redis
import structlog

from zole_service.http.authentication import Authenticator
from zole_service.live.keep_alive import KeepAlive
from zole_service.live.relay import Relay
from zole_service.live.settings import LiveSettings
from zole_service.live.slots import StreamSlot, StreamSlots
from zole_service.live.subscriber import Subscriber
from zole_service.live.topics import Cursor, Topic
from zole_service.live.watcher import Watcher
from zole_service.redis.protocol import Client

_RELAYS = 8
_CROWD = 200
_RETRY_SECONDS = 0.5
# A client that polls comes straight back, and should find its topic still subscribed to.
_LINGER_SECONDS = 2.0
_log = structlog.get_logger()


class _Watched:
    """A topic with its watchers. `head` is where it was last seen to end."""

    __slots__ = ("being_read", "head", "topic", "watchers")

    def __init__(self, topic: Topic[Any], head: Cursor) -> None:
        self.topic = topic
        self.watchers: set[Watcher] = set()
        self.head: Cursor | None = head
        self.being_read = False


class Hub:
    """Passes each topic's news to all of this process's streams and long polls that watch it."""

    def __init__(
        self, client: Client, settings: LiveSettings, relay: Relay, authenticator: Authenticator
    ) -> None:
        self._relay, self.authenticator = relay, authenticator
        self.client, self.settings = client, settings
        self.slots = StreamSlots(client, settings.heartbeat_seconds)
        self._lock = threading.Lock()
        self._watched: dict[str, _Watched] = {}
        self._unwatched_since: OrderedDict[str, float] = OrderedDict()
        self._woken: dict[str, int | None] = {}  # With the `seq` that was announced.
        self._left_slots: list[StreamSlot] = []
        self._relays = self._most_watchers = 0
        self._threads: tuple[Subscriber, KeepAlive] | None = None
        self._closed = False

    def add(self, watcher: Watcher, head: Cursor) -> None:
        """Serve the watcher from its cursor on. `head` is where its request found the topic."""
        channel = watcher.topic.channel
        with self._lock:
            starting = self._threads is None
            if self._threads is None:
                keep_alive = KeepAlive(self)
                self._threads = Subscriber(self.client, self.wake, keep_alive.look_at), keep_alive
            subscriber, keep_alive = self._threads
            if (watched := self._watched.get(channel)) is None:
                watched = self._watched[channel] = _Watched(watcher.topic, head)
                subscriber.follow(channel)
            watched.watchers.add(watcher)
            self._unwatched_since.pop(channel, None)
            keep_alive.add(watcher)
            self._most_watchers = max(self._most_watchers, len(keep_alive))
            may_lag = watched.being_read or watched.head != watcher.cursor
        if starting:
            threading.Thread(target=subscriber.run, daemon=True).start()
            threading.Thread(target=keep_alive.run, daemon=True).start()
        if self._closed:
            watcher.end()
        elif may_lag:
            self.wake(channel)

    def remove(self, watcher: Watcher) -> None:
        """Never waits, so the event loop itself may call it."""
        with self._lock:
            watched = self._watched.get(watcher.topic.channel)
            if watched is None or self._threads is None or watcher not in watched.watchers:
                return
            watched.watchers.remove(watcher)
            self._threads[1].remove(watcher)
            if not watched.watchers:
                self._unwatched_since[watcher.topic.channel] = time.monotonic()
            if watcher.slot is not None:
                self._left_slots.append(watcher.slot)

    def wake(self, channel: str, announced: int | None = None) -> None:
        """The topic may have news. However often it is woken meanwhile, it is read once more."""
        with self._lock:
            if (watched := self._watched.get(channel)) is None:
                return
            if not watched.watchers:
                watched.head = None
                return
            self._woken[channel] = announced
            if watched.being_read or self._relays >= _RELAYS:
                return
            self._relays += 1
        threading.Thread(target=self._relay_woken, daemon=True).start()

    def wake_if_changed(self, channels: list[str]) -> None:
        """Wake the topics whose streams seem to have moved. That is only a cue to load."""
        watched = [found for channel in channels if (found := self._watched.get(channel))]
        pipeline = self.client.pipeline(transaction=False)
        for each in watched:
            pipeline.xrevrange(each.topic.stream, count=1)
        # An archived history's key is no stream, and its error must not hide the others' heads.
        for each, last in zip(watched, pipeline.execute(raise_on_error=False), strict=True):
            stored = last[0][1].get(b"h", b"").hex() if last and isinstance(last, list) else ""
            if each.head is None or each.head.hash != stored:
                self.wake(each.topic.channel)

    def free_slots(self) -> None:
        with self._lock:
            left, self._left_slots = self._left_slots, []
        self.slots.free(left)

    def tidy(self) -> None:
        """Forget the topics that nobody watches, and stop the threads when none is left."""
        long_ago = time.monotonic() - _LINGER_SECONDS
        with self._lock:
            if self._threads is None:
                return
            while self._unwatched_since and next(iter(self._unwatched_since.values())) < long_ago:
                channel, _ = self._unwatched_since.popitem(last=False)
                del self._watched[channel]
                self._woken.pop(channel, None)
                self._threads[0].drop(channel)
            left = len(self._threads[1])
            crowd_has_left = (
                self._most_watchers > max(_CROWD, 10 * left) and not self._unwatched_since
            )
            if not self._watched:
                for thread in self._threads:
                    thread.stop()
                # New ones, since a dict never shrinks.
                self._threads, self._watched, self._unwatched_since = None, {}, OrderedDict()
        if crowd_has_left:
            self._most_watchers = left
            # A crowd's arrival fills the pool of connections, which never shrinks by itself.
            for server in self.client.servers():
                server.connection_pool.disconnect(inuse_connections=False)

    def close(self) -> None:
        """End every watch, now and from now on. Clients resume on another process."""
        with self._lock:
            self._closed = True
            watchers = [w for watched in self._watched.values() for w in watched.watchers]
        for watcher in watchers:
            watcher.end()

    def _relay_woken(self) -> None:
        time.sleep(0)  # If this process made the change, the answer to its append comes first.
        while taken := self._take_woken():
            channel, watched, watchers, announced = taken
            try:
                watched.head, again = self._relay.run(watched.topic, watchers, announced)
            except redis.RedisError as error:
                _log.warning("redis_unavailable", error=str(error), channel=channel)
                time.sleep(_RETRY_SECONDS)
                again = True
            with self._lock:
                watched.being_read = False
                if again and channel in self._watched:
                    self._woken[channel] = None

    def _take_woken(self) -> tuple[str, _Watched, list[Watcher], int | None] | None:
        with self._lock:
            for channel in self._woken:
                if not (watched := self._watched[channel]).being_read:
                    watched.being_read = True
                    # Listed before the topic is read, so that none is ahead of what is read.
                    return channel, watched, list(watched.watchers), self._woken.pop(channel)
            self._relays -= 1
            return None
