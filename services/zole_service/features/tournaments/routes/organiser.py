"""Creating a tournament and running it. An operator may do all that its organiser may.

Once a tournament with an entry fee has started, only an operator may.
"""

from collections.abc import Callable
from typing import Any

from flask import Response

from zole.codec import Json
from zole.tournaments import commands as c
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.organising import create, organise
from zole_service.features.tournaments.repository import TournamentId
from zole_service.features.tournaments.schemas import (
    NewBotEntry,
    NewTournament,
    RoundEnding,
    Tournament,
)
from zole_service.http.answers import json_response
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Handler, Routes

routes = Routes(__name__, "Tournaments", TournamentsEnv)


def _act(method: str, path: str, conflicts: str, **options: Any) -> Callable[[Handler], Handler]:
    return routes.operation(
        method,
        f"/v1/tournaments/<tournament_id>/{path}",
        Access.SIGNED_IN,
        answer=Tournament,
        idempotent=True,
        scope="intervene",
        errors={
            403: "not_organiser operator_needed player_suspended",
            409: f"{conflicts} tournament_finished tournament_cancelled",
            503: "tournament_busy",
        },
        **options,
    )


def _send(
    call: Call[TournamentsEnv], tournament_id: TournamentId, action: c.OrganiserAction
) -> Json:
    loaded = organise(call.env, call.caller, tournament_id, action, call.key)
    return call.env.views.view(loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tournaments",
    Access.SIGNED_IN,
    body=NewTournament(),
    answer=Tournament,
    status=201,
    idempotent=True,
    scope="intervene",
    quota=Quota("new tournaments", "tournaments_per_hour", 3600),
    errors={
        403: "forbidden player_suspended player_muted",
        422: "invalid_rules invalid_tournament entry_fee_too_high",
    },
)
def create_tournament(call: Call[TournamentsEnv]) -> Response:
    """Create a tournament

    You are its organiser, and are not entered.
    """
    loaded = create(call.env, call.caller, call.body, call.key)
    response = json_response(call.env.views.view(loaded, call.caller), 201)
    response.headers["Location"] = f"/v1/tournaments/{loaded.id}"
    return response


@_act("POST", "start", "too_few_players tournament_playing")
def start_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Start a tournament now

    The lot is drawn, and the answer comes when the first round has been dealt.
    """
    loaded = organise(call.env, call.caller, tournament_id, c.Start(), call.key)
    return call.env.views.view(call.env.director.direct(loaded), call.caller)


@_act("POST", "pause", "tournament_open")
def pause_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Pause between rounds

    A running round plays on, and the next one waits: for 7 days at most, if there is a fee.
    """
    return _send(call, tournament_id, c.Pause())


@_act("POST", "resume", "tournament_open")
def resume_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Resume after a pause"""
    return _send(call, tournament_id, c.Resume())


@_act("POST", "bots", "too_many_bots entries_closed tournament_full", body=NewBotEntry())
def add_tournament_bot(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Add a bot to the field

    It pays no fee and wins no prize.
    """
    return _send(call, tournament_id, c.AddBot(call.body["level"]))


@_act("DELETE", "entries/<entrant_id>", "not_entered")
def remove_entrant(
    call: Call[TournamentsEnv], tournament_id: TournamentId, entrant_id: str
) -> Json:
    """Remove an entrant

    As if they had withdrawn, except that they can neither return nor win a prize.
    """
    return _send(call, tournament_id, c.Remove(entrant_id))


@_act("POST", "rounds/<int:round>/end", "round_not_running tournament_open", body=RoundEnding())
def end_round(call: Call[TournamentsEnv], tournament_id: TournamentId, round: int) -> Json:
    """End a round early

    Each table finishes the deal in hand and closes. With `at_once`, even a paused one closes now.
    """
    return _send(call, tournament_id, c.EndRound(round, call.body["at_once"]))


@_act("POST", "cancel", "")
def cancel_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Cancel a tournament

    Its open tables close, and every fee is refunded. Once one with a fee has started, only an
    operator may cancel, pause, end a round, add a bot or remove an entrant.
    """
    return _send(call, tournament_id, c.Cancel())
