"""Reading a table's events: by the page, by long poll, or as a stream."""

import re

from flask import Response, current_app, request
from flask.blueprints import BlueprintSetupState

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.tables.views import load_visible
from zole_service.features.watching.schemas import EventPage, EventsQuery, StreamQuery, Ticket
from zole_service.features.webhooks.receiver import check_webhook_settings
from zole_service.http.authentication import Access
from zole_service.http.routing import Call, Routes
from zole_service.live.hub import Hub
from zole_service.live.poll import poll_events
from zole_service.live.stream import open_stream
from zole_service.live.tickets import issue_ticket, redeem_ticket
from zole_service.problems import ProblemError

routes = Routes(__name__, "Play")

_MESSAGES = {
    "type": "string",
    "description": "Each message is named `message`. Its `id` is the event's `seq`, and its `data` "
    "an `AnyEvent`. With `view=true`, the last event of each update also has a `view`.",
    "examples": ['id: 14\nevent: message\ndata: {"seq":14,"type":"card_played"}\n\n'],
}
_LAST_EVENT_ID = {
    "in": "header",
    "name": "Last-Event-ID",
    "description": "The last `seq` that you have. It overrides `after`.",
    "schema": {"type": "string", "pattern": "^[0-9]{0,18}$"},
}


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/events",
    Access.VIEWER,
    query=EventsQuery(),
    answer=EventPage,
    errors={409: "history_diverged", 429: "too_many_streams"},
)
def list_events(call: Call, table_id: str) -> Json:
    """List events, as you may see them

    At most 1,000 a page. With `wait`, the answer comes as soon as there is one.
    """
    return poll_events(call, table_id)


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/stream",
    Access.VIEWER,
    query=StreamQuery(),
    answer=_MESSAGES,
    media_type="text/event-stream",
    errors={
        401: "invalid_ticket",
        409: "history_diverged",
        429: "too_many_streams",
        503: "server_full",
    },
    doc={
        "parameters": [{"in": "query", "schema": StreamQuery}, _LAST_EVENT_ID],
        "responses": {"204": {"description": "The table has closed, and you have every event."}},
    },
)
def stream_events(call: Call, table_id: str) -> Response:
    """Stream events, as you may see them

    Server-sent events, each once and in order. The stream ends after `table_closed`. If it ends
    sooner, open it again from the last event that you have.
    """
    return open_stream(call, table_id, _last_event_id())


@routes.operation(
    "POST", "/v1/tables/<table_id>/tickets", Access.SIGNED_IN, answer=Ticket, status=201
)
def create_ticket(call: Call, table_id: str) -> Json:
    """Get a ticket for a stream

    For a browser's `EventSource`, which cannot send a header. For 60 seconds, the ticket opens this
    table's stream as you. It does nothing else.
    """
    load_visible(call.service, table_id, call.caller)
    ticket, expires_at = issue_ticket(call.service, table_id, request.headers["Authorization"])
    return {"ticket": ticket, "expires_at": format_instant(expires_at)}


def _last_event_id() -> int | None:
    text = request.headers.get("Last-Event-ID", "")
    if not re.fullmatch("[0-9]{0,18}", text):
        detail = "Last-Event-ID must be the `id` of a message, which is a whole number."
        raise ProblemError(422, "invalid_request", detail)
    return int(text) if text else None


def _exchange_ticket() -> None:
    """From here on, the request is one that came with the ticket's token."""
    if request.endpoint != f"{routes.name}.stream_events" or request.method == "OPTIONS":
        return
    if (ticket := request.args.get("ticket")) and request.view_args:
        extensions, table_id = current_app.extensions, request.view_args["table_id"]
        try:
            authorization = redeem_ticket(extensions["zole.service"], table_id, ticket)
            # EventSource comes back by itself, and must not sign an erased login up again.
            extensions["zole.authenticator"].recognise(authorization)
        except ProblemError:
            extensions["zole.rate_limits"].count_refused_ticket(request)
            raise
        request.environ["HTTP_AUTHORIZATION"] = authorization


def _set_up(state: BlueprintSetupState) -> None:
    # The application that only generates the OpenAPI document has no service.
    if service := state.app.extensions.get("zole.service"):
        check_webhook_settings(service)
        state.app.extensions["zole.hub"] = Hub(service)


routes.before_request(_exchange_ticket)
routes.record_once(_set_up)
