"""Reading a table's events: by the page, by long poll, or as a stream."""

from flask import Response

from zole.codec import Json
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.events import EventPage
from zole_service.features.tables.table_topic import TableTopic, WatchingEnv
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import EventsQuery, StreamQuery, Ticket, stream_of
from zole_service.live.stream import open_stream
from zole_service.live.tickets import accept_tickets

routes = Routes(__name__, "Play", WatchingEnv)


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/events",
    Access.VIEWER,
    query=EventsQuery(),
    answer=EventPage,
    costly=True,
    errors={409: "history_diverged", 429: "too_many_streams"},
)
def list_events(call: Call[WatchingEnv], table_id: TableId) -> Json:
    """List events, as you may see them

    At most 1,000 a page. With `wait`, the answer comes as soon as there is one.
    """
    return poll_events(call.env.live, call, TableTopic(call.env, table_id))


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/stream",
    Access.VIEWER,
    **stream_of(
        "AnyEvent",
        StreamQuery(),
        {409: "history_diverged"},
        responses={"204": {"description": "The table has closed, and you have every event."}},
    ),
)
def stream_events(call: Call[WatchingEnv], table_id: TableId) -> Response:
    """Stream events, as you may see them

    Server-sent events, each once and in order. The stream ends after `table_closed`. If it ends
    sooner, open it again from the last event that you have. With `view=true`, the last event of
    each update also has a `view`.
    """
    return open_stream(call.env.live, call, TableTopic(call.env, table_id))


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/tickets",
    Access.SIGNED_IN,
    scope="read",
    answer=Ticket,
    status=201,
)
def create_ticket(call: Call[WatchingEnv], table_id: TableId) -> Json:
    """Get a ticket for a stream

    For a browser's `EventSource`, which cannot send a header. For 60 seconds, the ticket opens this
    table's stream as you. It does nothing else.
    """
    call.env.tables.load_visible(table_id, call.caller)
    return call.env.tickets.issue(table_id)


accept_tickets(routes, "stream_events")
