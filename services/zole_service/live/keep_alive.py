"""Once a heartbeat, renewing each watcher's slot, checking its token, and looking for missed news.

It takes a few watchers at a time, so that no move waits.
"""

import threading
import time
from collections import OrderedDict, deque
from contextlib import suppress
from itertools import islice
from typing import Protocol

import redis
import structlog

from zole_service.http.authentication import Authenticator
from zole_service.live.settings import LiveSettings
from zole_service.live.slots import StreamSlots
from zole_service.live.watcher import Watcher
from zole_service.problems import ProblemError

_TICK_SECONDS = 0.05
_AT_A_TIME = 8
# Tokens are checked before any hidden card is sent. These checks only clear out idle watchers.
_TOKENS_A_ROUND = 250
_log = structlog.get_logger()


class _Hub(Protocol):
    """What the keep-alive needs of the hub."""

    settings: LiveSettings
    slots: StreamSlots
    authenticator: Authenticator

    def free_slots(self) -> None: ...
    def tidy(self) -> None: ...
    def wake_if_changed(self, channels: list[str]) -> None: ...


class KeepAlive:
    """The thread that visits each watcher once a heartbeat."""

    def __init__(self, hub: _Hub) -> None:
        self._hub = hub
        self._interval = hub.settings.heartbeat_seconds
        self._lock = threading.Lock()
        self._due: OrderedDict[Watcher, tuple[float, int]] = OrderedDict()
        self._added = 0
        self._in_doubt: deque[str] = deque()
        self._looked_at: set[str] = set()
        self._round_ends = 0.0
        self._stopped = False

    def add(self, watcher: Watcher) -> None:
        with self._lock:
            # Each counts its visits from another number, which spreads the checks of tokens.
            self._added += 1
            self._due[watcher] = time.monotonic() + self._interval, self._added

    def remove(self, watcher: Watcher) -> None:
        with self._lock:
            del self._due[watcher]

    def __len__(self) -> int:
        return len(self._due)

    def look_at(self, channel: str) -> None:
        """See soon whether the topic has events that were not announced."""
        with self._lock:
            self._in_doubt.append(channel)

    def stop(self) -> None:
        self._stopped = True

    def run(self) -> None:
        while not self._stopped:
            visits, busy = self._take_due(), False
            try:
                with suppress(redis.RedisError):  # The subscriber reports an outage.
                    self._hub.free_slots()
                    self._visit(visits)
                    self._look_for_unannounced()
                    busy = len(visits) == _AT_A_TIME or bool(self._in_doubt)
            except Exception as error:  # noqa: BLE001 - the other watchers still need their visits.
                _log.error("unexpected_error", exc_info=error)
            self._hub.tidy()
            time.sleep(0.002 if busy else _TICK_SECONDS)

    def _take_due(self) -> dict[Watcher, int]:
        now, visits = time.monotonic(), dict[Watcher, int]()
        with self._lock:
            while self._due and len(visits) < _AT_A_TIME:
                watcher, (due, count) = next(iter(self._due.items()))
                if due > now:
                    break
                self._due[watcher] = now + self._interval, count + 1
                self._due.move_to_end(watcher)
                visits[watcher] = count
        return visits

    def _visit(self, visits: dict[Watcher, int]) -> None:
        self._hub.slots.renew([watcher.slot for watcher in visits if watcher.slot])
        self._look_once_a_round({watcher.topic.channel for watcher in visits})
        visits_between = 1 + len(self._due) // _TOKENS_A_ROUND
        for watcher, count in visits.items():
            if count % visits_between == 0:
                try:
                    watcher.check_token(self._hub.authenticator.recognise)
                except ProblemError as problem:
                    watcher.end(problem)

    def _look_once_a_round(self, channels: set[str]) -> None:
        if (now := time.monotonic()) > self._round_ends:
            self._looked_at, self._round_ends = set(), now + 0.9 * self._interval
        if len(self._in_doubt) < len(self._due):  # It must not grow all through an outage.
            self._in_doubt.extend(channels - self._looked_at)
        self._looked_at |= channels

    def _look_for_unannounced(self) -> None:
        with self._lock:
            channels = list(islice(self._in_doubt, 2 * _AT_A_TIME))
        if channels:
            self._hub.wake_if_changed(channels)
        for _ in channels:  # Only now, so that they stay in doubt while Redis is down.
            self._in_doubt.popleft()
