"""Entering a tournament, and withdrawing from it."""

from zole import IllegalError
from zole.codec import Json
from zole.shuffle import entropy_digest
from zole.tournaments import Command
from zole.tournaments import commands as c
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.http.callers import Caller, PlayerId, while_suspended
from zole_service.problems import ProblemError


def enter(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    body: Json,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    entropy = entropy_digest(body["entropy"]) if "entropy" in body else None
    chain = body.get("entropy_chain")
    payers: list[PlayerId] = []

    def command(loaded: LoadedTournament) -> Command:
        env.views.require_invited(loaded, caller, body.get("invite"))
        if caller.suspended:
            raise while_suspended("enter a tournament")
        if loaded.state.regulations.entry_fee and caller.guest and not env.settings.guest_stakes:
            detail = "Guests cannot pay an entry fee on this service. Sign in first."
            raise ProblemError(403, "guests_cannot_stake", detail)
        entry = Command(c.Enter(entropy, chain=chain), caller.actor)
        try:
            env.tournaments.aggregate.decide(loaded.state, entry, loaded.now)
        except IllegalError as refusal:
            if refusal.code != "fee_due":
                raise
            payers[:] = [caller.player_id]
            payment = env.treasury.reserve_fee(loaded, caller)
            return Command(c.Enter(entropy, payment, chain), caller.actor)
        return entry

    with env.treasury.settling(tournament_id, payers):
        return env.tournaments.change(tournament_id, command, key)


def withdraw(
    env: TournamentsEnv, caller: Caller, tournament_id: TournamentId, key: IdempotencyKey | None
) -> LoadedTournament:
    def command(loaded: LoadedTournament) -> Command:
        loaded.require_visible(caller)
        return Command(c.Withdraw(), caller.actor)

    loaded = env.tournaments.change(tournament_id, command, key)
    env.treasury.settle_now(loaded, [caller.player_id])
    return loaded
