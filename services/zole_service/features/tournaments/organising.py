"""Creating a tournament, and the organiser's acts."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from zole import Rules, Seed
from zole.codec import Json
from zole.instants import Instant
from zole.tournaments import Command, Regulations
from zole.tournaments import commands as c
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.players.accounts import refuse_if_muted
from zole_service.features.players.records import Players
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.extension_points import MAY_ADD_STAGE
from zole_service.features.tournaments.names import Note, Person
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.http.callers import Caller, PlayerId, while_suspended
from zole_service.problems import ProblemError
from zole_service.redis import layout


class Act(NamedTuple):
    """What an organiser or an assistant does, with any text that is kept outside the history."""

    action: c.OrganiserAction | c.EnterSheet
    note: Note | None = None
    title: str | None = None
    people: Mapping[str, Person] | None = None  # New entrants' names, by id.


def create(
    env: TournamentsEnv, caller: Caller, body: Json, key: IdempotencyKey | None
) -> LoadedTournament:
    regulations = Regulations(**_options({"rules": {}} | body))
    new_id = env.tournaments.new_id(key)

    def command(now: int) -> Command:
        refuse_if_silenced(env.players, caller, now)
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
        env.titles.set(new_id, body["name"])
        return creation

    loaded = env.tournaments.create(command, key, new_id)
    if loaded.id != new_id:
        env.titles.erase(new_id)
    return loaded


def edit(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    changes: Json,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    def act(loaded: LoadedTournament) -> Act:
        regulations = loaded.state.regulations._replace(**_options(changes))
        return Act(c.ChangeRegulations(regulations), title=changes.get("name"))

    return organise(env, caller, tournament_id, act, key)


def _options(body: Json) -> Json:
    """The regulations that a request gives, as the engine holds them."""
    options = {name: value for name, value in body.items() if name != "name"}
    if "rules" in body:
        options["rules"] = Rules.of(**body["rules"])
    if "prizes" in body:
        options["prizes"] = tuple(body["prizes"])
    return options


def organise(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    act: Act | Callable[[LoadedTournament], Act],
    key: IdempotencyKey | None,
) -> LoadedTournament:
    """Carry out an act, or the one that a function gives for the tournament's latest state."""

    def command(loaded: LoadedTournament) -> Command:
        loaded.require_visible(caller)
        given = act(loaded) if callable(act) else act
        if caller.suspended and not isinstance(given.action, c.Cancel | c.RemoveAssistant):
            raise while_suspended("run a tournament")
        if given.note or given.title or given.people:
            _save_texts(env, caller, loaded, given)
        return Command(given.action, caller.actor)

    loaded = env.tournaments.change(tournament_id, command, key)
    match act:
        case Act(c.Cancel()):
            env.treasury.settle_now(loaded, loaded.people)
        case Act(c.Remove(entrant)) if layout.is_id(entrant):
            env.treasury.settle_now(loaded, [PlayerId(entrant)])
    return loaded


def _save_texts(env: TournamentsEnv, caller: Caller, loaded: LoadedTournament, act: Act) -> None:
    """Before the append, so that no event lacks its text, but only if the rules allow the act."""
    if act.note:  # An earlier try may have stored it, and then lost to another request.
        env.notes.erase(loaded.id, [act.note.id])
    command = Command(act.action, caller.actor)
    events = env.tournaments.aggregate.decide(loaded.state, command, loaded.now)
    refuse_if_silenced(env.players, caller, loaded.now)
    if act.note and events:
        env.notes.add(loaded.id, act.note)
    if act.title:
        env.titles.set(loaded.id, act.title)
    if act.people:
        env.entrant_names.set(loaded.roster, act.people)


def refuse_if_silenced(players: Players, caller: Caller, now: Instant) -> None:
    """A suspended or muted player may write no title, name or note, since others would read it."""
    if caller.suspended:
        raise while_suspended("organise a tournament or a season")
    if caller.player:
        refuse_if_muted(players, caller.player, now)
