"""What the routes that run a tournament have in common."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from zole.codec import Json
from zole.tournaments import commands as c
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.organising import organise
from zole_service.features.tournaments.repository import TournamentId
from zole_service.features.tournaments.schemas import Tournament
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Handler, Routes


def act(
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
    return routes.operation(method, path, Access.SIGNED_IN, errors=errors, **options)


def key_of(call: Call[TournamentsEnv]) -> IdempotencyKey | None:
    """The request's key, tied to its path: the same points at another table are another request."""
    if (key := call.key) is None:
        return None
    tied = sha256(key.fingerprint + call.request.path.encode()).digest()
    return key._replace(fingerprint=tied[: len(key.fingerprint)])


def send(
    call: Call[TournamentsEnv], tournament_id: TournamentId, action: c.OrganiserAction
) -> Json:
    """Carry out the action, and answer with the tournament."""
    # The released operations' keys may have been stored before an upgrade, with no path.
    is_released = isinstance(action, c.OnlineAction | c.Remove | c.Cancel)
    key = call.key if is_released else key_of(call)
    loaded = organise(call.env, call.caller, tournament_id, action, key)
    return call.env.views.view(loaded, call.caller)
