"""The operator's feed: by the page, by long poll, or as a stream."""

from flask import Response

from zole.codec import Json
from zole_service.features.register.env import RegisterEnv
from zole_service.features.register.schemas import FeedPage, FeedQuery, FeedStreamQuery
from zole_service.features.register.topic import RegisterTopic
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import LAST_EVENT_ID, messages_of
from zole_service.live.stream import open_stream

routes = Routes(__name__, "Operator", RegisterEnv)

_CURSOR_ERRORS = "cursor_beyond_break cursor_beyond_end"


@routes.operation(
    "GET",
    "/v1/operator/feed",
    Access.OPERATOR,
    scope="read",
    query=FeedQuery(),
    answer=FeedPage,
    errors={409: _CURSOR_ERRORS, 503: "register_damaged archive_unavailable"},
)
def read_feed(call: Call[RegisterEnv]) -> Json:
    """Read the register's entries

    At most 1,000 a page. With `wait`, the answer comes as soon as there is one.
    """
    return poll_events(call.env.live, call, RegisterTopic(call.env.register))


@routes.operation(
    "GET",
    "/v1/operator/feed/stream",
    Access.OPERATOR,
    scope="read",
    query=FeedStreamQuery(),
    answer=messages_of("RegisterEntry"),
    media_type="text/event-stream",
    errors={409: _CURSOR_ERRORS, 503: "server_full register_damaged archive_unavailable"},
    doc={"parameters": [{"in": "query", "schema": FeedStreamQuery}, LAST_EVENT_ID]},
)
def stream_feed(call: Call[RegisterEnv]) -> Response:
    """Stream the register's entries

    Server-sent events, each once and in order. If it ends, open it again from the last `id`.
    """
    return open_stream(call.env.live, call, RegisterTopic(call.env.register))
