"""Server-sent events."""

import re
import resource
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson
import redis
import structlog
from flask import Response, request

from zole_service.http.callers import NOBODY, Caller
from zole_service.http.routing import Call
from zole_service.http.sockets import close_after_answer, limit_backlog
from zole_service.live.subscription import EVENTS_AT_A_TIME, Live, Subscription
from zole_service.live.topics import News, Topic, Update
from zole_service.metrics import OPEN_STREAMS
from zole_service.problems import ProblemError

_SHARE_OF_FILES = 0.9  # The rest are left for moves, and for Redis.
_HEARTBEAT = b": heartbeat\n\n"
_OPENING = b"retry: 1000\n\n"
_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
_log = structlog.get_logger()


def open_stream(live: Live, call: Call[Any], topic: Topic[Any]) -> Response:
    """Answer a query of `after`, and perhaps `head` and `view`."""
    last_event_id, latest = _last_event_id(), topic.load()
    topic.viewer(latest, call.caller)
    after, head = call.query.get("after"), call.query.get("head")
    if last_event_id is not None:
        # EventSource comes back to the same URL, whose `head` belongs to its `after`.
        if after is not None and head is not None:
            topic.cursor(latest, after, head)
            head = None
        after = last_event_id
    cursor = topic.cursor(latest, after or 0, head)
    if topic.is_over(latest) and cursor == topic.head(latest):
        return Response(status=204, headers=_HEADERS)  # Tells EventSource to stop reconnecting.
    return _Stream(live, call, topic, cursor).answer(latest)


class _Stream(Subscription[bytes]):
    """The body of a stream's response. The server iterates over it, and then closes it."""

    def answer(self, latest: Any) -> Response:
        body: Any = self
        if self._socket is None or request.method == "HEAD":
            # With no socket, a client's leaving would go unnoticed. So send what there is.
            update = self.topic.read(latest, *self.cursor, EVENTS_AT_A_TIME)
            body = iter([_OPENING, self._render(update, self.topic.viewer(latest, self._caller))])
        else:
            files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
            if 0 < files * _SHARE_OF_FILES <= self._live.hub.watcher_count:
                detail = "This server has all the streams that it can hold. Try again."
                raise ProblemError(503, "server_full", detail, headers={"Retry-After": "5"})
            self._take_slot()
            limit_backlog(self._socket, 2 * self._live.hub.settings.heartbeat_seconds)
            self.tell(News(latest))
            OPEN_STREAMS.inc()
        return Response(
            body, headers=_HEADERS, content_type="text/event-stream", direct_passthrough=True
        )

    def __iter__(self) -> Iterator[bytes]:
        self._start()
        yield _OPENING
        try:
            while not self._has_ended:
                yield self._next(self._live.hub.settings.heartbeat_seconds) or self._heartbeat()
        except ProblemError:
            pass  # The client hears the reason when it reconnects.
        except Exception as error:  # noqa: BLE001
            _log.error("watch_failed", exc_info=error)

    def close(self) -> None:
        super().close()
        OPEN_STREAMS.dec()
        close_after_answer(self._socket)

    def _heartbeat(self) -> bytes:
        if self._has_ended:
            return b""
        with suppress(redis.RedisError):
            self._check_token(unless_known=True)
        return _HEARTBEAT

    def _render(self, update: Update[Any], viewer: Caller) -> bytes:
        if not self._wants_view and self.topic.is_alike_for_all(update):
            viewer = NOBODY
        key = "messages", viewer, self._wants_view
        if (messages := update.made.get(key)) is None:
            events, view = self.topic.present(update, viewer, self._wants_view)
            if events and view is not None:
                events = [*events[:-1], {**events[-1], "view": view}]
            messages = update.made[key] = b"".join(
                b"id: %d\nevent: message\ndata: %b\n\n"
                % (self.topic.message_id(update, event), orjson.dumps(event))
                for event in events
            )
        return messages


def _last_event_id() -> int | None:
    text = request.headers.get("Last-Event-ID", "")
    if not re.fullmatch("[0-9]{0,18}", text):
        detail = "Last-Event-ID must be the `id` of a message, which is a whole number."
        raise ProblemError(422, "invalid_request", detail)
    return int(text) if text else None
