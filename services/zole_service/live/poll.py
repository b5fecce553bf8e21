"""A page of events, and waiting for one."""

from typing import Any

from zole.codec import Json
from zole_service.http.callers import Caller
from zole_service.http.routing import Call
from zole_service.live.subscription import Live, Subscription
from zole_service.live.topics import Topic, Update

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


class _Poll(Subscription[Json]):
    def wait(self, seconds: float) -> Json:
        self._take_slot()
        try:
            self._start()
            if (page := self._next(seconds)) is not None:
                return page
        finally:
            self.close()
        # One more look, so that an empty page is true whatever became of the announcements.
        update = self.topic.read(self.topic.load(), *self.cursor, EVENTS_A_PAGE)
        self._check_token()
        return self.page(update)

    def page(self, update: Update[Any]) -> Json:
        return self._render(update, self.topic.viewer(update.latest, self._caller))

    def _render(self, update: Update[Any], viewer: Caller) -> Json:
        key = "page", viewer, self._wants_view
        if key not in update.made:
            events, view = self.topic.present(update, viewer, self._wants_view)
            update.made[key] = self.topic.page(update, events) | (
                {} if view is None else {"view": view}
            )
        page: Json = update.made[key]
        return page
