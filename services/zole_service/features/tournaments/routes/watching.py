"""Reading a tournament's events: by the page, by long poll, or as a stream."""

from dataclasses import dataclass

from flask import Response

from zole.codec import Json
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.features.tournaments.schemas import TournamentEventPage
from zole_service.features.tournaments.views import present_event
from zole_service.http.callers import NOBODY, Access, Caller
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import EventsQuery, StreamQuery, Ticket, stream_of
from zole_service.live.stream import open_stream
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets, accept_tickets
from zole_service.live.topics import HistoryTopic, Update


class TournamentTopic(HistoryTopic[LoadedTournament]):
    """Everyone is sent the same view, with no `you`, so that a large field costs one."""

    __slots__ = ("_views",)

    def __init__(self, env: TournamentsEnv, tournament_id: TournamentId) -> None:
        super().__init__(env.tournaments, tournament_id)
        self._views = env.views

    def viewer(self, latest: LoadedTournament, caller: Caller) -> Caller:
        return caller if latest.require_visible(caller).state.regulations.private else NOBODY

    def present(
        self, update: Update[LoadedTournament], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], Json | None]:
        events = [present_event(update.latest, record) for record in update.records]
        if not (with_view and update.is_latest):
            return events, None
        if "view" not in update.made:
            update.made["view"] = self._views.view(update.latest, NOBODY)
        return events, update.made["view"]

    def is_over(self, latest: LoadedTournament) -> bool:
        return latest.state.ended_at is not None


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
    **stream_of(
        "TournamentEvent",
        StreamQuery(),
        {409: "history_diverged"},
        responses={"204": {"description": "It has ended, and you have every event."}},
    ),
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
