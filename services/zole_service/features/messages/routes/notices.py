"""Reading one's notices: by the page, by long poll, or as a stream."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from flask import Response
from redis import RedisError

from zole.codec import Json
from zole_service.features.messages.notices import Notices, feed_of
from zole_service.features.messages.schemas import NoticePage
from zole_service.features.messages.turns import TurnNotices
from zole_service.features.tables.views import Views
from zole_service.http.callers import Access, Caller, PlayerId
from zole_service.http.routing import Call, Routes
from zole_service.live.feed_topic import FeedHead, FeedTopic
from zole_service.live.poll import poll_events
from zole_service.live.schemas import FeedQuery, FeedStreamQuery, Ticket, stream_of
from zole_service.live.stream import open_stream
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets, accept_tickets
from zole_service.live.topics import Message, Update


@dataclass(frozen=True)
class NoticesEnv:
    live: Live
    tickets: Tickets
    notices: Notices
    turns: TurnNotices
    views: Views


class NoticesTopic(FeedTopic):
    """A stream gives `turns`, to subscribe to the tables that start while it is open."""

    __slots__ = ("_notices", "_player", "_turns", "_views")

    def __init__(
        self, notices: Notices, views: Views, player: PlayerId, turns: TurnNotices | None = None
    ) -> None:
        super().__init__(notices.feeds, feed_of(player))
        self._notices, self._views, self._player = notices, views, player
        self._turns = turns

    def viewer(self, latest: FeedHead, caller: Caller) -> Caller:
        return caller

    def present(
        self, update: Update[FeedHead], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], None]:
        shown = self._notices.shown_to(self._player, update.records)
        if self._turns and (new := {n["table"] for n in shown if n["type"] == "table_started"}):
            self._turns.subscribe(self._player, new)
        return [self._with_invite(notice) for notice in shown], None

    def page(self, update: Update[FeedHead], messages: Sequence[Message]) -> Json:
        return {"notices": messages, "next": update.end.seq}

    def _with_invite(self, notice: Json) -> Json:
        if notice["type"] != "invited":
            return notice
        return notice | {"invite": self._views.invite_code(notice["table"])}


routes = Routes(__name__, "Notices", NoticesEnv)


@routes.operation(
    "GET",
    "/v1/players/me/notices",
    Access.PLAYER,
    query=FeedQuery(),
    answer=NoticePage,
    errors={429: "too_many_streams"},
)
def list_notices(call: Call[NoticesEnv]) -> Json:
    """List your notices

    Oldest first. The last 500 are kept, for a week. With `wait`, the answer comes as soon as there
    is one.
    """
    env, player = call.env, call.caller.player_id
    with suppress(RedisError):  # A full Redis can still be read, and the next request tries again.
        env.turns.subscribe_to_all(player)
    return poll_events(env.live, call, NoticesTopic(env.notices, env.views, player))


@routes.operation(
    "GET",
    "/v1/players/me/notices/stream",
    Access.PLAYER,
    **stream_of("AnyNotice", FeedStreamQuery()),
)
def stream_notices(call: Call[NoticesEnv]) -> Response:
    """Stream your notices

    Server-sent events, each once and in order. If the stream ends, open it again from the last
    notice that you have.
    """
    env, player = call.env, call.caller.player_id
    env.turns.subscribe_to_all(player)
    return open_stream(env.live, call, NoticesTopic(env.notices, env.views, player, env.turns))


@routes.operation(
    "POST", "/v1/players/me/notices/tickets", Access.PLAYER, answer=Ticket, status=201
)
def create_notices_ticket(call: Call[NoticesEnv]) -> Json:
    """Get a ticket for your notices

    For a browser's `EventSource`, which cannot send a header. For 60 seconds, the ticket opens the
    stream of your notices. It does nothing else.
    """
    return call.env.tickets.issue("notices")


accept_tickets(routes, "stream_notices", "notices")
