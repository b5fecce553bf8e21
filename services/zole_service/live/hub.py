"""The watchers of one API process, and the threads that serve them while there are any.

Under the gevent server the threads are greenlets. Nothing waits while it holds the lock.
"""

import threading
import time
from collections import OrderedDict
from contextlib import suppress
from itertools import islice
from typing import Any, Protocol

import redis
import structlog

from zole_service.live.settings import LiveSettings
from zole_service.live.slots import StreamSlot, StreamSlots
from zole_service.live.subscriber import Subscriber
from zole_service.live.topics import Cursor, News, Topic
from zole_service.redis.protocol import Client

_TICK_SECONDS = 0.05
_AT_A_TIME = 16  # Watchers or topics that are looked after at once, so that no move waits.
_CROWD = 200
# A client that polls comes straight back, and should find its topic still subscribed to.
_LINGER_SECONDS = 2.0
_log = structlog.get_logger()


class Watcher(Protocol):
    """What the hub needs of a stream or a long poll. Neither method waits."""

    topic: Topic[Any]
    cursor: Cursor
    slot: StreamSlot | None
    goes_first: bool

    def tell(self, news: News) -> None: ...
    def end(self) -> None: ...


class Hub:
    """Passes each topic's news to all of this process's streams and long polls that watch it.

    Once a heartbeat it also renews each watcher's slot, and looks for news that was not announced.
    """

    def __init__(self, client: Client, settings: LiveSettings) -> None:
        self.client, self.settings = client, settings
        self.slots = StreamSlots(client, settings.heartbeat_seconds)
        self.subscriber = Subscriber(client, self._hear, self._doubt)
        self._lock = threading.Lock()
        self._watchers: dict[str, dict[Watcher, None]] = {}  # By channel.
        self._due: OrderedDict[Watcher, float] = OrderedDict()
        self._unwatched_since: OrderedDict[str, float] = OrderedDict()
        self._in_doubt: OrderedDict[str, None] = OrderedDict()
        self._left_slots: list[StreamSlot] = []
        self._most_watchers = 0
        self._is_running = self._is_closed = False

    @property
    def watcher_count(self) -> int:
        return len(self._due)

    def add(self, watcher: Watcher) -> None:
        channel = watcher.topic.channel
        with self._lock:
            if channel not in self._watchers:
                self._watchers[channel] = {}
                self.subscriber.follow(channel)
            self._watchers[channel][watcher] = None
            self._unwatched_since.pop(channel, None)
            self._in_doubt[channel] = None  # News may have come since the request read the topic.
            self._due[watcher] = time.monotonic() + self.settings.heartbeat_seconds
            self._most_watchers = max(self._most_watchers, len(self._due))
            was_running, self._is_running = self._is_running, True
        if not was_running:
            threading.Thread(target=self._run, daemon=True).start()
        if self._is_closed:
            watcher.end()

    def remove(self, watcher: Watcher) -> None:
        channel = watcher.topic.channel
        with self._lock:
            if watcher.slot is not None:
                self._left_slots.append(watcher.slot)
            if self._due.pop(watcher, None) is not None:
                del self._watchers[channel][watcher]
                if not self._watchers[channel]:
                    self._unwatched_since[channel] = time.monotonic()

    def free_slots(self) -> None:
        with self._lock:
            left, self._left_slots = self._left_slots, []
        self.slots.free(left)

    def close(self) -> None:
        """End every watch, now and from now on. Clients resume on another process."""
        self._is_closed = True
        for watcher in list(self._due):
            watcher.end()

    def _hear(self, channel: str, announcement: bytes) -> None:
        news, watchers = News(announcement=announcement), list(self._watchers.get(channel, ()))
        for watcher in sorted(watchers, key=lambda each: not each.goes_first):
            watcher.tell(news)

    def _doubt(self, channel: str) -> None:
        with self._lock:
            self._in_doubt[channel] = None

    def _run(self) -> None:
        while self._tidy():
            is_busy = False
            try:
                with suppress(redis.RedisError):  # The subscriber reports an outage.
                    self.subscriber.route()
                    self.free_slots()
                    is_busy = self._renew_slots() | self._look_for_unannounced()
            except Exception as error:  # noqa: BLE001 - the other watchers still need their rounds.
                _log.error("unexpected_error", exc_info=error)
            time.sleep(0.002 if is_busy else _TICK_SECONDS)

    def _renew_slots(self) -> bool:
        """Returns whether more may be due."""
        now = time.monotonic()
        with self._lock:
            due = [each for each, at in islice(self._due.items(), _AT_A_TIME) if at <= now]
            for watcher in due:
                self._due[watcher] = now + self.settings.heartbeat_seconds
                self._due.move_to_end(watcher)
                # One watcher stands for all of a topic's, so that it is read once a heartbeat.
                if watcher is next(iter(self._watchers[watcher.topic.channel])):
                    self._in_doubt[watcher.topic.channel] = None
        self.slots.renew([watcher.slot for watcher in due if watcher.slot])
        return len(due) == _AT_A_TIME

    def _look_for_unannounced(self) -> bool:
        """Wake those who are not at their stream's end. Returns whether more are in doubt."""
        with self._lock:
            count = min(_AT_A_TIME, len(self._in_doubt))
            channels = [self._in_doubt.popitem(last=False)[0] for _ in range(count)]
        if not channels:
            return False
        pipeline = self.client.pipeline(transaction=False)
        for channel in channels:
            pipeline.xrevrange(channel, count=1)
        try:
            # An archived history's key is no stream, and its error must not hide the others' heads.
            ends = pipeline.execute(raise_on_error=False)
        except redis.RedisError:
            for channel in channels:
                self._doubt(channel)
            raise
        for channel, last in zip(channels, ends, strict=True):
            stored = last[0][1].get(b"h", b"").hex() if last and isinstance(last, list) else ""
            news = News()
            for watcher in list(self._watchers.get(channel, ())):
                if watcher.cursor.hash != stored:
                    watcher.tell(news)
        return bool(self._in_doubt)

    def _tidy(self) -> bool:
        """Forget the topics that nobody watches. Returns whether any is left."""
        long_ago = time.monotonic() - _LINGER_SECONDS
        with self._lock:
            while self._unwatched_since and next(iter(self._unwatched_since.values())) < long_ago:
                channel, _ = self._unwatched_since.popitem(last=False)
                del self._watchers[channel]
                self.subscriber.drop(channel)
            is_running = self._is_running = bool(self._watchers)
        if self._most_watchers > max(_CROWD, 10 * len(self._due)) and not self._unwatched_since:
            self._most_watchers = len(self._due)
            # A crowd's arrival fills the pool of connections, which never shrinks by itself.
            for server in self.client.servers():
                server.connection_pool.disconnect(inuse_connections=False)
        return is_running
