"""Reading a topic once for all who watch it."""

import time
from collections import defaultdict
from typing import Any

import redis
import structlog

from zole_service.http.pacing import Pacer
from zole_service.live.topics import Cursor, Topic
from zole_service.live.watcher import Watcher
from zole_service.problems import ProblemError

# Also the most that is ever held for a client that does not read.
EVENTS_AT_A_TIME = 200
_CURSORS_AT_A_TIME = 4
_WATCHERS_AT_A_TIME = 32
_log = structlog.get_logger()


def relay(pacer: Pacer, topic: Topic[Any], watchers: list[Watcher]) -> tuple[Cursor | None, bool]:
    """Returns the topic's head, and whether anyone has more to come. Only Redis's errors escape."""
    try:
        latest = topic.load()
    except redis.RedisError:
        raise
    except Exception as error:  # noqa: BLE001
        _end(watchers, error)
        return None, False
    head = topic.head(latest)
    behind: dict[Cursor, list[Watcher]] = defaultdict(list)
    for watcher in watchers:
        if watcher.is_ready and watcher.cursor != head:
            behind[watcher.cursor].append(watcher)
    # Those who are up to date never wait long for those who replay a history.
    for cursor in sorted(behind, reverse=True)[:_CURSORS_AT_A_TIME]:
        _pass_on(pacer, topic, latest, cursor, behind[cursor])
    return head, any(watcher.is_ready and watcher.cursor != head for watcher in watchers)


def _pass_on(
    pacer: Pacer, topic: Topic[Any], latest: Any, cursor: Cursor, watchers: list[Watcher]
) -> None:
    try:
        with pacer.pacing(watchers[0].player or "spectators"):
            update = topic.read(latest, cursor.seq, cursor.hash, EVENTS_AT_A_TIME)
    except redis.RedisError:
        raise
    except Exception as error:  # noqa: BLE001
        _end(watchers, error)
        return
    watchers.sort(key=lambda watcher: not topic.goes_first(latest, watcher.player))
    for count, watcher in enumerate(watchers, start=1):
        try:
            watcher.take(update)
        except redis.RedisError:
            raise
        except Exception as error:  # noqa: BLE001
            _end([watcher], error)
        if count % _WATCHERS_AT_A_TIME == 0:
            time.sleep(0.001)  # Lets requests in, so that a crowd delays no move.


def _end(watchers: list[Watcher], reason: Exception) -> None:
    if not isinstance(reason, ProblemError):
        _log.error("watch_failed", exc_info=reason)
    for watcher in watchers:
        watcher.end(reason)
