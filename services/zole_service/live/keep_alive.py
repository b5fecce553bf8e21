"""Looking in on each watcher once a heartbeat, a few at a time so that no move waits."""

import threading
import time
from collections import OrderedDict, deque
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

import redis
import structlog

from zole_service.live.heads import stored_heads
from zole_service.live.watcher import Watcher
from zole_service.problems import ProblemError

if TYPE_CHECKING:
    from zole_service.live.hub import Hub

_TICK_SECONDS = 0.05
_AT_A_TIME = 8
# Tokens are checked before any hidden card is sent. These checks only clear out idle watchers.
_TOKENS_A_ROUND = 250
_log = structlog.get_logger()


class Rounds:
    def __init__(self, hub: "Hub") -> None:
        self._hub = hub
        self._interval = hub.service.settings.heartbeat_seconds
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

    def look_at(self, table: str) -> None:
        """See soon whether the table has events that were not announced."""
        with self._lock:
            self._in_doubt.append(table)

    def stop(self) -> None:
        self._stopped = True

    def run(self) -> None:
        while not self._stopped:
            visits, busy = self._take_due(), False
            try:
                with suppress(redis.RedisError):  # The subscriber reports an outage.
                    self._hub.free_places()
                    self._visit(visits)
                    self._look_for_unannounced()
                    busy = len(visits) == _AT_A_TIME or bool(self._in_doubt)
            except Exception as error:  # noqa: BLE001 - the other watchers still need their rounds.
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
        self._hub.places.renew([watcher.place for watcher in visits if watcher.place])
        self._look_once_a_round({watcher.table for watcher in visits})
        rounds_between = 1 + len(self._due) // _TOKENS_A_ROUND
        for watcher, count in visits.items():
            if count % rounds_between == 0:
                try:
                    watcher.check_token()
                except ProblemError as problem:
                    watcher.end(problem)

    def _look_once_a_round(self, tables: set[str]) -> None:
        if (now := time.monotonic()) > self._round_ends:
            self._looked_at, self._round_ends = set(), now + 0.9 * self._interval
        if len(self._in_doubt) < len(self._due):  # It must not grow all through an outage.
            self._in_doubt.extend(tables - self._looked_at)
        self._looked_at |= tables

    def _look_for_unannounced(self) -> None:
        with self._lock:
            tables = list(islice(self._in_doubt, 2 * _AT_A_TIME))
        for table, head in stored_heads(self._hub.service.redis, tables).items():
            known = self._hub.known_head(table)
            if known is None or known.hash != head:
                self._hub.wake(table)
        for _ in tables:  # Only now, so that they stay in doubt while Redis is down.
            self._in_doubt.popleft()
