"""A page of events, and waiting for one."""

import threading
from contextlib import nullcontext
from typing import Any

from flask import request

from zole.codec import Json
from zole_service.http.authentication import Recognise
from zole_service.http.callers import NOBODY
from zole_service.http.connection import ENVIRON_KEY, Connection
from zole_service.http.routing import Call
from zole_service.live.subscription import Live, Subscription
from zole_service.live.topics import Cursor, Topic, Update

EVENTS_A_PAGE = 1_000
LONGEST_WAIT_SECONDS = 55  # Proxies commonly give up on a silent answer after 60.


def poll_events(live: Live, call: Call[Any], topic: Topic[Any]) -> Json:
    """Answer a query of `after`, `wait` and perhaps `head` and `view`."""
    latest, query = topic.load(), call.query
    topic.viewer(latest, call.caller)
    update = topic.read(latest, query["after"], query.get("head"), EVENTS_A_PAGE)
    poll = _Poll(live, call, topic, update.end)
    if update.records or update.is_final or not query["wait"]:
        return poll.page(update)
    return poll.wait(min(query["wait"], LONGEST_WAIT_SECONDS))


class _Poll(Subscription):
    __slots__ = ("_outcome", "_over")

    def __init__(self, live: Live, call: Call[Any], topic: Topic[Any], cursor: Cursor) -> None:
        super().__init__(live, call, topic, cursor)
        self._over = threading.Event()
        self._outcome: Json | Exception | None = None

    def wait(self, seconds: float) -> Json:
        connection: Connection | None = request.environ.get(ENVIRON_KEY)
        self._take_slot()
        try:
            self._live.hub.add(self, self.cursor)
            with connection.on_input(self.end) if connection else nullcontext():
                self._over.wait(seconds)
        finally:
            self._live.hub.remove(self)
        if isinstance(self._outcome, Exception):
            raise self._outcome
        if self._outcome is not None:
            return self._outcome
        # One more look, so that an empty page is true whatever became of the notifications.
        self.check_token(self._live.authenticator.recognise)
        return self.page(self.topic.read(self.topic.load(), *self.cursor, EVENTS_A_PAGE))

    def page(self, update: Update[Any]) -> Json:
        caller = self._viewer(update)
        key = "page", caller, self._wants_view
        if key not in update.made:
            events, view = self.topic.present(update, caller, self._wants_view)
            update.made[key] = self.topic.page(update, events) | (
                {} if view is None else {"view": view}
            )
        page: Json = update.made[key]
        return page

    @property
    def is_ready(self) -> bool:
        return not self._over.is_set()

    def take(self, update: Update[Any], recognise: Recognise) -> None:
        if self._viewer(update) is not NOBODY:
            self.check_token(recognise)
        self._outcome = self.page(update)
        self._over.set()

    def end(self, reason: Exception | None = None) -> None:
        self._outcome = self._outcome or reason
        self._over.set()
