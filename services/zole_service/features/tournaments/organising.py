"""Creating a tournament, and the organiser's acts."""

import os

from zole import Rules, Seed
from zole.codec import Json
from zole.tournaments import Command, Regulations
from zole.tournaments import commands as c
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.players.accounts import refuse_if_muted
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.http.callers import Caller, PlayerId, while_suspended
from zole_service.problems import ProblemError
from zole_service.redis import layout


def create(
    env: TournamentsEnv, caller: Caller, body: Json, key: IdempotencyKey | None
) -> LoadedTournament:
    options = {name: value for name, value in body.items() if name != "name"}
    options |= {"rules": Rules.of(**body["rules"]), "prizes": tuple(body.get("prizes", ()))}
    regulations, new_id = Regulations(**options), env.tournaments.new_id(key)

    def command(now: int) -> Command:
        if caller.suspended:
            raise while_suspended("organise a tournament")
        if caller.player:  # Its name is words before others.
            refuse_if_muted(env.players, caller.player, now)
        if regulations.entry_fee > (most := env.settings.max_entry_fee):
            detail = f"entry_fee must be at most {most} on this service."
            raise ProblemError(422, "entry_fee_too_high", detail)
        if regulations.entry_fee and "prizes" not in body:
            detail = (
                "An entry_fee needs prizes, such as [50, 30, 20]. "
                "Send [] if the house is to keep every fee."
            )
            raise ProblemError(422, "invalid_tournament", detail)
        creation = Command(c.CreateTournament(regulations, Seed.of(os.urandom(32))), caller.actor)
        # Named only once it is sure to be accepted, and before anyone can see it.
        env.tournaments.aggregate.decide(None, creation, now)
        env.names.set(new_id, body["name"])
        return creation

    loaded = env.tournaments.create(command, key, new_id)
    if loaded.id != new_id:
        env.names.erase(new_id)
    return loaded


def organise(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    action: c.OrganiserAction,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    def command(loaded: LoadedTournament) -> Command:
        loaded.require_visible(caller)
        if caller.suspended and not isinstance(action, c.Cancel):
            raise while_suspended("run a tournament")
        return Command(action, caller.actor)

    loaded = env.tournaments.change(tournament_id, command, key)
    if isinstance(action, c.Cancel):
        env.treasury.settle_now(loaded, loaded.people)
    elif isinstance(action, c.Remove) and layout.is_id(action.entrant):
        env.treasury.settle_now(loaded, [PlayerId(action.entrant)])
    return loaded
