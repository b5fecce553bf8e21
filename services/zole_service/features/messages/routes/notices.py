"""Reading one's notices: by the page, by long poll, or as a stream."""

from flask import Response

from zole.codec import Json
from zole_service.features.messages.env import NoticesEnv
from zole_service.features.messages.notice_topic import NoticesTopic
from zole_service.features.messages.schemas.notices import NoticePage
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import FeedQuery, FeedStreamQuery, Ticket, stream_of
from zole_service.live.stream import open_stream
from zole_service.live.tickets import accept_tickets

routes = Routes(__name__, "Notices", NoticesEnv)


def _topic(call: Call[NoticesEnv]) -> NoticesTopic:
    return NoticesTopic(call.env.notices, call.env.views, call.caller.player_id)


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
    return poll_events(call.env.live, call, _topic(call))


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
    return open_stream(call.env.live, call, _topic(call))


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
