"""A page of events, and waiting for one."""

import threading
from contextlib import nullcontext

from flask import request

from zole.codec import Json
from zole_service.features.tables.views import load_visible
from zole_service.http.authentication import NOBODY
from zole_service.http.routing import Call
from zole_service.http.serving.connection import ENVIRON_KEY, Connection
from zole_service.live.subscription import Onlooker
from zole_service.live.updates import Cursor, Update, read_update

EVENTS_A_PAGE = 1_000
LONGEST_WAIT_SECONDS = 55  # Proxies commonly give up on a silent answer after 60.


def poll_events(call: Call, table_id: str) -> Json:
    loaded, query = load_visible(call.service, table_id, call.caller), call.query
    update = read_update(call.service, loaded, query["after"], query.get("head"), EVENTS_A_PAGE)
    poll = _Poll(call, table_id, update.end)
    if update.records or update.is_final or not query["wait"]:
        return poll.page(update)
    return poll.wait(min(query["wait"], LONGEST_WAIT_SECONDS))


class _Poll(Onlooker):
    __slots__ = ("_outcome", "_over")

    def __init__(self, call: Call, table: str, cursor: Cursor) -> None:
        super().__init__(call, table, cursor)
        self._over = threading.Event()
        self._outcome: Json | Exception | None = None

    def wait(self, seconds: float) -> Json:
        connection: Connection | None = request.environ.get(ENVIRON_KEY)
        self._take_place()
        try:
            self._hub.add(self, self.cursor)
            with connection.on_input(self.end) if connection else nullcontext():
                self._over.wait(seconds)
        finally:
            self._hub.remove(self)
        if isinstance(self._outcome, Exception):
            raise self._outcome
        if self._outcome is not None:
            return self._outcome
        # One more look, so that an empty page is true whatever became of the notifications.
        self.check_token()
        service = self._hub.service
        loaded = service.tables.load(self.table)
        return self.page(read_update(service, loaded, *self.cursor, EVENTS_A_PAGE))

    def page(self, update: Update) -> Json:
        caller = self._seen_as(update)
        key = "page", caller, self._wants_view
        if key not in update.made:
            events, view = self._shown(update, caller)
            update.made[key] = {
                "events": events,
                "next": update.end.seq,
                "head": update.end.hash,
                "closed": update.is_final,
            } | ({} if view is None else {"view": view})
        page: Json = update.made[key]
        return page

    @property
    def is_ready(self) -> bool:
        return not self._over.is_set()

    def take(self, update: Update) -> None:
        if self._seen_as(update) is not NOBODY:
            self.check_token()
        self._outcome = self.page(update)
        self._over.set()

    def end(self, reason: Exception | None = None) -> None:
        self._outcome = self._outcome or reason
        self._over.set()
