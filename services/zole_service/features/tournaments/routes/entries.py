"""Entering a tournament, and withdrawing from it."""

from zole.codec import Json
from zole.tournaments import Command
from zole.tournaments.commands import Reveal
from zole_service.features.tables.schemas.seating import NewReveal
from zole_service.features.tournaments.entering import enter, withdraw
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.features.tournaments.schemas import NewEntry, Tournament
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tournaments", TournamentsEnv)


@routes.operation(
    "POST",
    "/v1/tournaments/<tournament_id>/entries",
    Access.PLAYER,
    body=NewEntry(),
    answer=Tournament,
    idempotent=True,
    quota=Quota("entries", "entries_per_hour", 3600),
    errors={
        403: "player_suspended player_excluded wallet_frozen guests_cannot_stake",
        409: "online_only already_entered entrant_removed entries_closed tournament_full "
        "tournament_finished tournament_cancelled insufficient_chips fee_due reference_used "
        "loss_limit_reached lot_being_drawn",
        503: "tournament_busy",
    },
)
def enter_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Enter, or return

    After the start you play from the next round. If you return, you keep what you had and pay no
    second fee.
    """
    loaded = enter(call.env, call.caller, tournament_id, call.body, call.key)
    return call.env.views.view(loaded, call.caller)


@routes.operation(
    "DELETE",
    "/v1/tournaments/<tournament_id>/entries/me",
    Access.PLAYER,
    answer=Tournament,
    idempotent=True,
    errors={409: "not_entered", 503: "tournament_busy"},
)
def withdraw_from_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Withdraw

    Before the start your fee is refunded. After it you keep your results, and are not seated again.
    A table that you sit at plays on, and its result counts.
    """
    loaded = withdraw(call.env, call.caller, tournament_id, call.key)
    return call.env.views.view(loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tournaments/<tournament_id>/reveals",
    Access.PLAYER,
    body=NewReveal(),
    answer=Tournament,
    idempotent=True,
    errors={409: "no_reveal_due", 422: "wrong_reveal", 503: "tournament_busy"},
)
def reveal_for_lot(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Reveal your chain's value for the lot

    Send it as soon as the view's `reveal` asks for it. The last value starts the tournament.
    """

    def command(loaded: LoadedTournament) -> Command:
        loaded.require_visible(call.caller)
        return Command(Reveal(call.body["value"]), call.caller.actor)

    loaded = call.env.tournaments.change(tournament_id, command, call.key)
    return call.env.views.view(loaded, call.caller)
