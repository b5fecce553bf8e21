"""Server-sent events."""

from functools import partial

import orjson
from flask import Response, request

from zole_service.eventstore.repository import Loaded
from zole_service.features.tables.views import load_visible
from zole_service.http.authentication import NOBODY, Caller
from zole_service.http.routing import Call
from zole_service.http.serving.connection import ENVIRON_KEY, Connection
from zole_service.http.serving.wire import Wire
from zole_service.live.relay import EVENTS_AT_A_TIME
from zole_service.live.subscription import Onlooker
from zole_service.live.updates import Cursor, Update, find_cursor, head_of, read_update
from zole_service.metrics import OPEN_STREAMS
from zole_service.problems import ProblemError

_OPENING = b"retry: 1000\n\n"
_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}


def open_stream(call: Call, table_id: str, last_event_id: int | None) -> Response:
    loaded = load_visible(call.service, table_id, call.caller)
    after, head = call.query.get("after"), call.query.get("head")
    if last_event_id is not None:
        # EventSource comes back to the same URL, whose `head` belongs to its `after`.
        if after is not None and head is not None:
            find_cursor(call.service, loaded, after, head)
            head = None
        after = last_event_id
    cursor = find_cursor(call.service, loaded, after or 0, head)
    if loaded.table.status == "closed" and cursor == head_of(loaded):
        return Response(status=204, headers=_HEADERS)  # Tells EventSource to stop reconnecting.
    return _Stream(call, table_id, cursor).answer(loaded)


class _Stream(Onlooker):
    __slots__ = ("_wire",)
    _wire: Wire

    def answer(self, loaded: Loaded) -> Response:
        connection: Connection | None = request.environ.get(ENVIRON_KEY)
        body = []
        if connection is None:
            # Another WSGI server cannot hand over. It sends what there is; the client comes back.
            update = read_update(self._hub.service, loaded, *self.cursor, EVENTS_AT_A_TIME)
            body = [_OPENING, self._messages(update, self._seen_as(update))]
        elif request.method == "GET":
            if not connection.has_room_to_stay:
                detail = "This server has all the streams that it can hold. Try again."
                raise ProblemError(503, "server_full", detail, headers={"Retry-After": "5"})
            self._take_place()
            connection.limit_backlog(2 * self._hub.service.settings.heartbeat_seconds)
            connection.heir = partial(self._start, head_of(loaded))
        return Response(iter(body), headers=_HEADERS, content_type="text/event-stream")

    @property
    def is_ready(self) -> bool:
        return self._wire.is_ready

    def take(self, update: Update) -> None:
        caller = self._seen_as(update)
        if caller is not NOBODY:
            self.check_token()
        key = "messages", caller, self._wants_view
        if key not in update.made:
            update.made[key] = self._messages(update, caller)
        self.cursor = update.end
        self._wire.send(update.made[key])
        if update.is_final:
            self._wire.end()

    def end(self, reason: Exception | None = None) -> None:
        """The client hears the reason when it reconnects, as a problem."""
        self._wire.end()

    def on_drained(self) -> None:
        self._hub.wake(self.table)

    def on_closed(self) -> None:
        OPEN_STREAMS.dec()
        self._hub.remove(self)

    def _start(self, head: Cursor, fd: int, chunked: bool) -> None:
        OPEN_STREAMS.inc()
        self._wire = Wire(fd, chunked, self._hub.service.settings.heartbeat_seconds, self)
        self._wire.send(_OPENING)
        if self._wire.is_open:
            self._hub.add(self, head)
        elif self.place is not None:
            self._hub.places.free([self.place])

    def _messages(self, update: Update, caller: Caller) -> bytes:
        events, view = self._shown(update, caller)
        if events and view is not None:
            events[-1]["view"] = view
        return b"".join(
            b"id: %d\nevent: message\ndata: %b\n\n" % (event["seq"], orjson.dumps(event))
            for event in events
        )
