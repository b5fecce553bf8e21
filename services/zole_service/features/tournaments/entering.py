"""Entering a tournament, and withdrawing from it."""

import secrets
from functools import partial

from zole import IllegalError, ZoleError
from zole.codec import Json
from zole.shuffle import entropy_digest
from zole.tournaments import Command
from zole.tournaments import commands as c
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.ids import TournamentId
from zole_service.features.tournaments.repository import LoadedTournament
from zole_service.http.callers import Caller, while_suspended
from zole_service.problems import ProblemError


def enter(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    body: Json,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    entropy = entropy_digest(body["entropy"]) if "entropy" in body else None

    def command(payment: str | None, loaded: LoadedTournament) -> Command:
        env.views.require_invited(loaded, caller, body.get("invite"))
        if caller.suspended:
            raise while_suspended("enter a tournament")
        if loaded.state.regulations.entry_fee and caller.guest and not env.settings.guest_stakes:
            detail = "Guests cannot pay an entry fee on this service. Sign in first."
            raise ProblemError(403, "guests_cannot_stake", detail)
        return Command(c.Enter(entropy, payment), caller.actor)

    try:
        return env.tournaments.change(tournament_id, partial(command, None), key)
    except IllegalError as refusal:
        if refusal.code != "fee_due":
            raise
    # The three writes that `treasury.py` describes.
    request, player = Command(c.RequestFee(secrets.token_hex(10)), caller.actor), caller.player_id
    # A copy of this request may have got further meanwhile.
    loaded = env.tournaments.change(
        tournament_id, lambda x: None if x.state.entrant(player) else request
    )
    if (pending := loaded.state.pending_entry(player)) is None:
        return env.tournaments.change(tournament_id, partial(command, None), key)
    try:
        env.treasury.charge(loaded, pending.player, pending.payment, caller)
        return env.tournaments.change(tournament_id, partial(command, pending.payment), key)
    except (ZoleError, ProblemError):
        env.treasury.refund_now(
            env.tournaments.tell(tournament_id, c.AbandonEntry(pending.payment))
        )
        raise


def withdraw(
    env: TournamentsEnv, caller: Caller, tournament_id: TournamentId, key: IdempotencyKey | None
) -> LoadedTournament:
    def command(loaded: LoadedTournament) -> Command:
        loaded.require_visible(caller)
        return Command(c.Withdraw(), caller.actor)

    loaded = env.tournaments.change(tournament_id, command, key)
    env.treasury.refund_now(loaded)
    return loaded
