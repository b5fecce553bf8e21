"""Creating a tournament and running it. An operator may do all that its organiser may.

Once a tournament with an entry fee has started, only an operator may.
"""

from flask import Response

from zole.codec import Json
from zole.tournaments import commands as c
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.names import Note
from zole_service.features.tournaments.organising import Act, create, edit, organise
from zole_service.features.tournaments.repository import TournamentId
from zole_service.features.tournaments.routes.acts import organiser_route, send
from zole_service.features.tournaments.schemas import (
    NewBotEntry,
    NewRuling,
    NewTournament,
    RoundEnding,
    Tournament,
    TournamentChanges,
)
from zole_service.http.answers import json_response
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tournaments", TournamentsEnv)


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
        403: "forbidden organisers_only player_suspended player_muted",
        404: "season_not_found",
        409: "season_full",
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


@organiser_route(
    routes,
    "PATCH",
    "",
    "tournament_playing lot_being_drawn",
    body=TournamentChanges(),
    errors={422: "invalid_rules invalid_tournament"},
)
def edit_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Edit a tournament before its start

    What you leave out stays as it is, and `rules` are replaced as a whole. Once someone has paid a
    fee, the organiser can change only the name.
    """
    loaded = edit(call.env, call.caller, tournament_id, call.body, call.key)
    return call.env.views.view(loaded, call.caller)


@organiser_route(routes, "POST", "/start", "too_few_players tournament_playing lot_being_drawn")
def start_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Start a tournament now

    The lot is drawn, and the answer comes when the first round has been dealt, or in a hall
    seated.
    """
    loaded = organise(call.env, call.caller, tournament_id, Act(c.Start()), call.key)
    return call.env.views.view(call.env.director.direct(loaded), call.caller)


@organiser_route(routes, "POST", "/pause", "online_only tournament_open")
def pause_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Pause between rounds

    A running round plays on, and the next one waits: for 7 days at most, if there is a fee.
    """
    return send(call, tournament_id, c.Pause())


@organiser_route(routes, "POST", "/resume", "online_only tournament_open")
def resume_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Resume after a pause"""
    return send(call, tournament_id, c.Resume())


@organiser_route(
    routes,
    "POST",
    "/bots",
    "online_only too_many_bots lot_being_drawn entries_closed tournament_full",
    body=NewBotEntry(),
)
def add_tournament_bot(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Add a bot to the field

    It pays no fee and wins no prize.
    """
    return send(call, tournament_id, c.AddBot(call.body["level"]))


@organiser_route(routes, "DELETE", "/entries/<entrant_id>", "not_entered")
def remove_entrant(
    call: Call[TournamentsEnv], tournament_id: TournamentId, entrant_id: str
) -> Json:
    """Remove an entrant

    As if they had withdrawn, except that they can neither return nor win a prize.
    """
    return send(call, tournament_id, c.Remove(entrant_id))


@organiser_route(
    routes,
    "POST",
    "/rounds/<int:round>/end",
    "online_only round_not_running tournament_open",
    body=RoundEnding(),
)
def end_round(call: Call[TournamentsEnv], tournament_id: TournamentId, round: int) -> Json:
    """End a round early

    Each table finishes the deal in hand and closes. With `at_once`, even a paused one closes now.
    """
    return send(call, tournament_id, c.EndRound(round, call.body["at_once"]))


@organiser_route(
    routes,
    "POST",
    "/rulings",
    "not_entered no_such_round not_seated already_disqualified too_many_rulings tournament_open",
    body=NewRuling(),
    errors={422: "invalid_ruling"},
)
def make_ruling(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Warn, penalise or disqualify an entrant

    A penalty comes off their totals. A `round_disqualification` takes that round's match points. A
    `disqualification` takes every round's, and they are not seated again and win no prize.
    """
    ruling = dict(call.body)
    reason = Note.of(ruling.pop("reason"))
    return send(call, tournament_id, c.MakeRuling(note=reason.id, **ruling), reason)


@organiser_route(
    routes, "DELETE", "/rulings/<int:ruling>", "no_such_ruling fee_due tournament_open"
)
def revoke_ruling(call: Call[TournamentsEnv], tournament_id: TournamentId, ruling: int) -> Json:
    """Revoke a ruling

    It stays on record. Someone who was disqualified is then `withdrawn`, and may return.
    """
    return send(call, tournament_id, c.RevokeRuling(ruling))


@organiser_route(routes, "POST", "/cancel", "")
def cancel_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Cancel a tournament

    Its open tables close, and every fee is refunded. Once one with a fee has started, only an
    operator may cancel, pause, end a round, add a bot or remove an entrant.
    """
    return send(call, tournament_id, c.Cancel())
