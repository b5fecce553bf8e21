"""The watchers of one API process, and the threads that serve them while there are any.

Under the gevent server the threads are greenlets. Nothing waits while it holds the lock.
"""

import threading
import time
from collections import OrderedDict

import redis
import structlog

from zole_service.app import Service
from zole_service.live.keep_alive import Rounds
from zole_service.live.places import Place, Places
from zole_service.live.relay import relay
from zole_service.live.shrinking import shrink
from zole_service.live.subscriber import Subscriber
from zole_service.live.updates import Cursor
from zole_service.live.watcher import Watcher

_RELAYS = 8
_CROWD = 200
_RETRY_SECONDS = 0.5
# A client that polls comes straight back, and should find its table still subscribed to.
_LINGER_SECONDS = 2.0
_log = structlog.get_logger()


class _Audience:
    __slots__ = ("being_read", "head", "watchers")

    def __init__(self, head: Cursor) -> None:
        self.watchers: set[Watcher] = set()
        self.head: Cursor | None = head
        self.being_read = False


class Hub:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.places = Places(service.redis, service.settings.heartbeat_seconds)
        self._lock = threading.Lock()
        self._audiences: dict[str, _Audience] = {}
        self._deserted: OrderedDict[str, float] = OrderedDict()
        self._woken: dict[str, None] = {}
        self._left_places: list[Place] = []
        self._relays = self._most_watchers = 0
        self._threads: tuple[Subscriber, Rounds] | None = None
        self._closed = False

    def add(self, watcher: Watcher, head: Cursor) -> None:
        """Serve the watcher from its cursor on. `head` is where its request found the table."""
        table = watcher.table
        with self._lock:
            starting = self._threads is None
            if self._threads is None:
                rounds = Rounds(self)
                self._threads = Subscriber(self.service.redis, self.wake, rounds.look_at), rounds
            subscriber, rounds = self._threads
            if (audience := self._audiences.get(table)) is None:
                audience = self._audiences[table] = _Audience(head)
                subscriber.follow(table)
            audience.watchers.add(watcher)
            self._deserted.pop(table, None)
            rounds.add(watcher)
            self._most_watchers = max(self._most_watchers, len(rounds))
            may_lag = audience.being_read or audience.head != watcher.cursor
        if starting:
            threading.Thread(target=subscriber.run, daemon=True).start()
            threading.Thread(target=rounds.run, daemon=True).start()
        if self._closed:
            watcher.end()
        elif may_lag:
            self.wake(table)

    def remove(self, watcher: Watcher) -> None:
        """Never waits, so the event loop itself may call it."""
        with self._lock:
            audience = self._audiences.get(watcher.table)
            if audience is None or self._threads is None or watcher not in audience.watchers:
                return
            audience.watchers.remove(watcher)
            self._threads[1].remove(watcher)
            if not audience.watchers:
                self._deserted[watcher.table] = time.monotonic()
            if watcher.place is not None:
                self._left_places.append(watcher.place)

    def wake(self, table: str) -> None:
        """The table may have news. However often it is woken meanwhile, it is read once more."""
        with self._lock:
            if (audience := self._audiences.get(table)) is None:
                return
            if not audience.watchers:
                audience.head = None
                return
            self._woken[table] = None
            if audience.being_read or self._relays >= _RELAYS:
                return
            self._relays += 1
        threading.Thread(target=self._relay_woken, daemon=True).start()

    def known_head(self, table: str) -> Cursor | None:
        audience = self._audiences.get(table)
        return audience.head if audience else None

    def free_places(self) -> None:
        with self._lock:
            left, self._left_places = self._left_places, []
        self.places.free(left)

    def tidy(self) -> None:
        """Forget the tables that nobody watches, and stop the threads when none is left."""
        long_ago = time.monotonic() - _LINGER_SECONDS
        with self._lock:
            if self._threads is None:
                return
            while self._deserted and next(iter(self._deserted.values())) < long_ago:
                table, _ = self._deserted.popitem(last=False)
                del self._audiences[table]
                self._woken.pop(table, None)
                self._threads[0].drop(table)
            left = len(self._threads[1])
            crowd_has_left = self._most_watchers > max(_CROWD, 10 * left) and not self._deserted
            if not self._audiences:
                for thread in self._threads:
                    thread.stop()
                # New ones, since a dict never shrinks.
                self._threads, self._audiences, self._deserted = None, {}, OrderedDict()
        if crowd_has_left:
            self._most_watchers = left
            shrink(self.service)

    def close(self) -> None:
        """End every watch, now and from now on. Clients resume on another process."""
        with self._lock:
            self._closed = True
            watchers = [w for audience in self._audiences.values() for w in audience.watchers]
        for watcher in watchers:
            watcher.end()

    def _relay_woken(self) -> None:
        while taken := self._take_woken():
            table, audience, watchers = taken
            try:
                audience.head, again = relay(self.service, table, watchers)
            except redis.RedisError as error:
                _log.warning("redis_unavailable", error=str(error), table=table)
                time.sleep(_RETRY_SECONDS)
                again = True
            with self._lock:
                audience.being_read = False
                if again and table in self._audiences:
                    self._woken[table] = None

    def _take_woken(self) -> tuple[str, _Audience, list[Watcher]] | None:
        with self._lock:
            for table in self._woken:
                if not (audience := self._audiences[table]).being_read:
                    del self._woken[table]
                    audience.being_read = True
                    # Listed before the table is read, so that none is ahead of what is read.
                    return table, audience, list(audience.watchers)
            self._relays -= 1
            return None
