"""What the routes that run a tournament have in common."""

from collections.abc import Callable
from typing import Any

from zole.codec import Json
from zole.tournaments import commands as c
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.names import Note
from zole_service.features.tournaments.organising import Act, organise
from zole_service.features.tournaments.repository import TournamentId
from zole_service.features.tournaments.schemas import Tournament
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Handler, Routes

ACTS = Quota("changes to tournaments", "tournament_acts_per_hour", 3600)


def organiser_route(
    routes: Routes, method: str, path: str, conflicts: str, **options: Any
) -> Callable[[Handler], Handler]:
    """An operation on one tournament, for its organiser. `conflicts` are its own 409 codes."""
    errors = {
        403: "not_organiser operator_needed player_suspended player_muted",
        409: f"{conflicts} tournament_finished tournament_cancelled",
        503: "tournament_busy",
    } | options.pop("errors", {})
    options = {"answer": Tournament, "idempotent": True, "scope": "intervene"} | options
    path = f"/v1/tournaments/<tournament_id>{path}"
    return routes.operation(method, path, Access.SIGNED_IN, errors=errors, quota=ACTS, **options)


def send(
    call: Call[TournamentsEnv],
    tournament_id: TournamentId,
    action: c.OrganiserAction,
    note: Note | None = None,
) -> Json:
    """Carry out the action, and answer with the tournament."""
    loaded = organise(call.env, call.caller, tournament_id, Act(action, note), call.key)
    return call.env.views.view(loaded, call.caller)
