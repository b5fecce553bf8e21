"""Reading one's notices: by the page, by long poll, or as a stream."""

from contextlib import suppress

from flask import Response
from redis import RedisError

from zole.codec import Json
from zole_service.features.messages.env import NoticesEnv
from zole_service.features.messages.notice_topic import NoticesTopic
from zole_service.features.messages.schemas import NoticePage
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import FeedQuery, FeedStreamQuery, Ticket, stream_of
from zole_service.live.stream import open_stream
from zole_service.live.tickets import accept_tickets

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
