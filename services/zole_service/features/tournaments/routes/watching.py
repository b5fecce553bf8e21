"""Reading a tournament's events: by the page, by long poll, or as a stream."""

from dataclasses import dataclass

from flask import Response

from zole.codec import Json
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.ids import TournamentId
from zole_service.features.tournaments.schemas import TournamentEventPage
from zole_service.features.tournaments.topic import TournamentTopic
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import LAST_EVENT_ID, EventsQuery, StreamQuery, Ticket, messages_of
from zole_service.live.stream import open_stream
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets, accept_tickets


@dataclass(frozen=True)
class LiveEnv(TournamentsEnv):
    live: Live
    tickets: Tickets


routes = Routes(__name__, "Tournaments", LiveEnv)


@routes.operation(
    "GET",
    "/v1/tournaments/<tournament_id>/events",
    Access.VIEWER,
    query=EventsQuery(),
    answer=TournamentEventPage,
    errors={409: "history_diverged", 429: "too_many_streams"},
)
def list_tournament_events(call: Call[LiveEnv], tournament_id: TournamentId) -> Json:
    """List a tournament's events

    At most 1,000 a page. With `wait`, the answer comes as soon as there is one.
    """
    return poll_events(call.env.live, call, TournamentTopic(call.env, tournament_id))


@routes.operation(
    "GET",
    "/v1/tournaments/<tournament_id>/stream",
    Access.VIEWER,
    query=StreamQuery(),
    answer=messages_of("TournamentEvent"),
    media_type="text/event-stream",
    errors={
        401: "invalid_ticket",
        409: "history_diverged",
        429: "too_many_streams",
        503: "server_full",
    },
    doc={
        "parameters": [{"in": "query", "schema": StreamQuery}, LAST_EVENT_ID],
        "responses": {"204": {"description": "It has ended, and you have every event."}},
    },
)
def stream_tournament_events(call: Call[LiveEnv], tournament_id: TournamentId) -> Response:
    """Stream a tournament's events

    Server-sent events, each once and in order, until it has finished or is cancelled.
    `round_started` names everyone's table.
    """
    return open_stream(call.env.live, call, TournamentTopic(call.env, tournament_id))


@routes.operation(
    "POST",
    "/v1/tournaments/<tournament_id>/tickets",
    Access.SIGNED_IN,
    answer=Ticket,
    status=201,
    scope="read",
)
def create_tournament_ticket(call: Call[LiveEnv], tournament_id: TournamentId) -> Json:
    """Get a ticket for a tournament's stream

    For a browser's `EventSource`, which cannot send a header. It lasts 60 seconds.
    """
    call.env.tournaments.load_visible(tournament_id, call.caller)
    return call.env.tickets.issue(tournament_id)


accept_tickets(routes, "stream_tournament_events")
