"""Creating a tournament, and the organiser's acts."""

import os
import secrets
from collections.abc import Callable
from typing import TypeAlias

from zole import Rules, Seed
from zole.codec import Json
from zole.instants import Instant
from zole.tournaments import Command, Regulations
from zole.tournaments import commands as c
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.players.accounts import refuse_if_muted
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.extension_points import MAY_ADD_STAGE
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.http.callers import Caller, PlayerId, while_suspended
from zole_service.problems import ProblemError
from zole_service.redis import layout

Act: TypeAlias = c.OrganiserAction | c.EnterSheet


def create(
    env: TournamentsEnv, caller: Caller, body: Json, key: IdempotencyKey | None
) -> LoadedTournament:
    regulations = Regulations(**_options({"rules": {}} | body))
    new_id = env.tournaments.new_id(key)

    def command(now: int) -> Command:
        if caller.suspended:
            raise while_suspended("organise a tournament")
        if caller.player:  # Its name is words before others.
            refuse_if_muted(env.players, caller.player, now)
        env.house.policy().terms.check_organiser(caller, is_paid=bool(regulations.entry_fee))
        if regulations.entry_fee > (most := env.settings.max_entry_fee):
            detail = f"entry_fee must be at most {most} on this service."
            raise ProblemError(422, "entry_fee_too_high", detail)
        if regulations.entry_fee and "prizes" not in body:
            detail = (
                "An entry_fee needs prizes, such as [50, 30, 20]. "
                "Send [] if the house is to keep every fee."
            )
            raise ProblemError(422, "invalid_tournament", detail)
        if regulations.season:
            for require_allowed in env.hooks.of(MAY_ADD_STAGE):
                require_allowed(regulations.season, caller)
        creation = Command(c.CreateTournament(regulations, Seed.of(os.urandom(32))), caller.actor)
        # Named only once it is sure to be accepted, and before anyone can see it.
        env.tournaments.aggregate.decide(None, creation, now)
        env.names.set(new_id, body["name"])
        return creation

    loaded = env.tournaments.create(command, key, new_id)
    if loaded.id != new_id:
        env.names.erase(new_id)
    return loaded


def edit(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    changes: Json,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    def action(loaded: LoadedTournament) -> Act:
        return c.ChangeRegulations(loaded.state.regulations._replace(**_options(changes)))

    def save_name(_: LoadedTournament) -> None:
        env.names.set(tournament_id, changes["name"])

    return organise(
        env, caller, tournament_id, action, key, save_name if "name" in changes else None
    )


def _options(body: Json) -> Json:
    """The regulations that a request gives, as the engine holds them."""
    options = {name: value for name, value in body.items() if name != "name"}
    if "rules" in body:
        options["rules"] = Rules.of(**body["rules"])
    if "prizes" in body:
        options["prizes"] = tuple(body["prizes"])
    return options


def require_voice(env: TournamentsEnv, caller: Caller, now: Instant) -> None:
    """Refuse a player who may not put words before others."""
    if caller.suspended:
        raise while_suspended("run a tournament")
    if caller.player:
        refuse_if_muted(env.players, caller.player, now)


def organise_with_note(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    action: Callable[[LoadedTournament, str], Act],
    text: str | None,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    """`action` is given the id under which the text is kept."""
    note = secrets.token_hex(10)

    def save_note(loaded: LoadedTournament) -> None:
        act = Command(action(loaded, note), caller.actor)
        if text and env.tournaments.aggregate.decide(loaded.state, act, loaded.now):
            env.notes.write(tournament_id, {note: text.encode()})

    save = save_note if text else None
    return organise(env, caller, tournament_id, lambda loaded: action(loaded, note), key, save)


def organise(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    action: Act | Callable[[LoadedTournament], Act],
    key: IdempotencyKey | None,
    save_words: Callable[[LoadedTournament], None] | None = None,
) -> LoadedTournament:
    """`save_words` stores the action's names or note: once the rules allow it, before it shows."""

    def command(loaded: LoadedTournament) -> Command:
        loaded.require_visible(caller)
        if caller.suspended and not isinstance(action, c.Cancel):
            raise while_suspended("run a tournament")
        given = Command(action(loaded) if callable(action) else action, caller.actor)
        if save_words:
            env.tournaments.aggregate.decide(loaded.state, given, loaded.now)
            require_voice(env, caller, loaded.now)
            save_words(loaded)
        return given

    loaded = env.tournaments.change(tournament_id, command, key)
    if isinstance(action, c.Cancel):
        env.treasury.settle_now(loaded, loaded.people)
    elif isinstance(action, c.Remove) and layout.is_id(action.entrant):
        env.treasury.settle_now(loaded, [PlayerId(action.entrant)])
    return loaded
