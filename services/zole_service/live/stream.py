"""Server-sent events."""

import re
from functools import partial
from typing import Any

import orjson
from flask import Response, request

from zole_service.http.authentication import Recognise
from zole_service.http.callers import NOBODY, Caller
from zole_service.http.connection import ENVIRON_KEY, Connection
from zole_service.http.open_response import OpenResponse
from zole_service.http.routing import Call
from zole_service.live.relay import EVENTS_AT_A_TIME
from zole_service.live.subscription import Live, Subscription
from zole_service.live.topics import Cursor, Topic, Update
from zole_service.metrics import OPEN_STREAMS
from zole_service.problems import ProblemError

_OPENING = b"retry: 1000\n\n"
_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}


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


class _Stream(Subscription):
    __slots__ = ("_response",)
    _response: OpenResponse

    def answer(self, latest: Any) -> Response:
        connection: Connection | None = request.environ.get(ENVIRON_KEY)
        body = []
        if connection is None:
            # Another WSGI server cannot hand over. It sends what there is; the client comes back.
            update = self.topic.read(latest, *self.cursor, EVENTS_AT_A_TIME)
            body = [_OPENING, self._messages(update, self._viewer(update))]
        elif request.method == "GET":
            if not connection.has_spare_descriptors:
                detail = "This server has all the streams that it can hold. Try again."
                raise ProblemError(503, "server_full", detail, headers={"Retry-After": "5"})
            self._take_slot()
            connection.limit_backlog(2 * self._live.hub.settings.heartbeat_seconds)
            connection.take_over = partial(self._start, self.topic.head(latest))
        return Response(iter(body), headers=_HEADERS, content_type="text/event-stream")

    @property
    def is_ready(self) -> bool:
        return self._response.is_ready

    def take(self, update: Update[Any], recognise: Recognise) -> None:
        caller = self._viewer(update)
        if caller is not NOBODY:
            self.check_token(recognise)
            if not self._wants_view and self.topic.is_alike_for_all(update):
                caller = NOBODY
        key = "messages", caller, self._wants_view
        if key not in update.made:
            update.made[key] = self._messages(update, caller)
        self.cursor = update.end
        self._response.send(update.made[key])
        if update.is_final:
            self._response.end()

    def end(self, reason: Exception | None = None) -> None:
        """The client hears the reason when it reconnects, as a problem."""
        self._response.end()

    def on_drained(self) -> None:
        self._live.hub.wake(self.topic.channel)

    def on_closed(self) -> None:
        OPEN_STREAMS.dec()
        self._live.hub.remove(self)

    def _start(self, head: Cursor, fd: int, chunked: bool) -> None:
        OPEN_STREAMS.inc()
        self._response = OpenResponse(fd, chunked, self._live.hub.settings.heartbeat_seconds, self)
        self._response.send(_OPENING)
        if self._response.is_open:
            self._live.hub.add(self, head)
        elif self.slot is not None:
            self._live.hub.slots.free([self.slot])

    def _messages(self, update: Update[Any], caller: Caller) -> bytes:
        events, view = self.topic.present(update, caller, self._wants_view)
        if events and view is not None:
            events = [*events[:-1], {**events[-1], "view": view}]
        return b"".join(
            b"id: %d\nevent: message\ndata: %b\n\n"
            % (self.topic.message_id(update, event), orjson.dumps(event))
            for event in events
        )


def _last_event_id() -> int | None:
    text = request.headers.get("Last-Event-ID", "")
    if not re.fullmatch("[0-9]{0,18}", text):
        detail = "Last-Event-ID must be the `id` of a message, which is a whole number."
        raise ProblemError(422, "invalid_request", detail)
    return int(text) if text else None
