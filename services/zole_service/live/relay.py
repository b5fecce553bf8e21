"""Reading a topic once for all who watch it."""

import time
from collections import defaultdict
from contextlib import nullcontext
from typing import Any

import redis
import structlog

from zole_service.http.authentication import Authenticator
from zole_service.http.pacing import SLICE, Pacer
from zole_service.live.topics import Cursor, Topic, Update
from zole_service.live.watcher import Watcher
from zole_service.problems import ProblemError

# Also the most that is ever held for a client that does not read.
EVENTS_AT_A_TIME = 200
_CURSORS_AT_A_TIME = 4
_WATCHERS_AT_A_TIME = 32
_log = structlog.get_logger()


class Relay:
    """Brings a topic's watchers up to date."""

    def __init__(self, pacer: Pacer, authenticator: Authenticator) -> None:
        self._pacer, self._authenticator = pacer, authenticator

    def run(
        self, topic: Topic[Any], watchers: list[Watcher], announced: int | None
    ) -> tuple[Cursor | None, bool]:
        """Returns the topic's head, and whether anyone has more to come.

        `announced` is the `seq` that was last announced, if that is why it runs. Only Redis's
        errors escape.
        """
        try:
            latest = _latest(topic, watchers, announced)
        except Exception as error:  # noqa: BLE001
            _end_or_raise(watchers, error)
            return None, False
        head = topic.head(latest)
        behind: dict[Cursor, list[Watcher]] = defaultdict(list)
        for watcher in watchers:
            if watcher.is_ready and watcher.cursor != head:
                behind[watcher.cursor].append(watcher)
        # Those who are up to date never wait long for those who replay a history.
        for cursor in sorted(behind, reverse=True)[:_CURSORS_AT_A_TIME]:
            self._pass_on(topic, latest, cursor, behind[cursor])
        return head, any(watcher.is_ready and watcher.cursor != head for watcher in watchers)

    def _pass_on(
        self, topic: Topic[Any], latest: Any, cursor: Cursor, watchers: list[Watcher]
    ) -> None:
        is_short = topic.head(latest).seq - cursor.seq < SLICE
        subject = watchers[0].player or "spectators"
        try:
            with nullcontext() if is_short else self._pacer.pacing(subject):
                update = topic.read(latest, cursor.seq, cursor.hash, EVENTS_AT_A_TIME)
        except Exception as error:  # noqa: BLE001
            _end_or_raise(watchers, error)
            return
        watchers.sort(key=lambda watcher: not topic.goes_first(latest, watcher.player))
        for first in range(0, len(watchers), _WATCHERS_AT_A_TIME):
            if first:
                time.sleep(0.001)  # Lets requests in, so that a crowd delays no move.
            self._hand_out(update, watchers[first : first + _WATCHERS_AT_A_TIME])

    def _hand_out(self, update: Update[Any], watchers: list[Watcher]) -> None:
        """Tokens are read after the update was, so one that was revoked before it gets none."""
        recognise = self._authenticator.recogniser([each.authorization for each in watchers])
        for watcher in watchers:
            try:
                watcher.take(update, recognise)
            except Exception as error:  # noqa: BLE001
                _end_or_raise([watcher], error)


def _latest(topic: Topic[Any], watchers: list[Watcher], announced: int | None) -> Any:
    """A process that has the change already, as when it made it, need not load it.

    A watcher who has that `seq` already may have had it from a history that a failover has cut.
    """
    if announced and all(watcher.cursor.seq < announced for watcher in watchers):
        return topic.known(announced) or topic.load()
    return topic.load()


def _end_or_raise(watchers: list[Watcher], reason: Exception) -> None:
    """End the watches for that reason, unless it is Redis's failure, which is raised."""
    if isinstance(reason, redis.RedisError):
        raise reason
    if not isinstance(reason, ProblemError):
        _log.error("watch_failed", exc_info=reason)
    for watcher in watchers:
        watcher.end(reason)
