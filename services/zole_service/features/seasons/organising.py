"""Creating a season, changing it, and saying that two of its entrants are one person."""

from zole.codec import Json
from zole.instants import Instant
from zole.tournaments.seasons import Scoring
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.repository import Current
from zole_service.features.players.accounts import refuse_if_muted
from zole_service.features.seasons.env import SeasonsEnv
from zole_service.features.seasons.repository import (
    EntrantMerged,
    ScoringChanged,
    Season,
    SeasonCommand,
    SeasonCreated,
)
from zole_service.http.callers import Caller, while_suspended
from zole_service.problems import ProblemError


def create(
    env: SeasonsEnv, caller: Caller, body: Json, key: IdempotencyKey | None
) -> Current[Season]:
    new_id = env.seasons.new_id(key)

    def command(now: Instant) -> SeasonCommand:
        _refuse_if_suspended(caller)
        env.house.policy().terms.check_organiser(caller, is_paid=False)
        _set_name(env, caller, new_id, body["name"], now)
        return SeasonCommand(caller.actor, SeasonCreated(caller.actor, _scoring(Scoring(), body)))

    loaded = env.seasons.create(command, key, new_id)
    if loaded.id != new_id:
        env.names.erase(new_id)
    return loaded


def edit(
    env: SeasonsEnv, caller: Caller, season_id: str, changes: Json, key: IdempotencyKey | None
) -> Current[Season]:
    def command(loaded: Current[Season]) -> SeasonCommand:
        loaded.state.require_organiser(caller.actor)
        _refuse_if_suspended(caller)
        if "name" in changes:
            _set_name(env, caller, season_id, changes["name"], loaded.now)
        return SeasonCommand(caller.actor, ScoringChanged(_scoring(loaded.state.scoring, changes)))

    return env.seasons.change(season_id, command, key)


def merge(
    env: SeasonsEnv,
    caller: Caller,
    season_id: str,
    entrant: str,
    into: str | None,
    key: IdempotencyKey | None,
) -> Current[Season]:
    """With no `into`, undo it."""

    def command(loaded: Current[Season]) -> SeasonCommand:
        loaded.state.require_organiser(caller.actor)
        _refuse_if_suspended(caller)
        if into is not None:
            fields = [set[str](stage.people) for stage in env.tournaments.stages(season_id)]
            if not {entrant, into} <= set[str]().union(*fields):
                raise ProblemError(422, "unknown_entrant", "Both must have entered a stage.")
            merged = loaded.state.same_as.items()
            theirs, own = (
                {one, *(id for id, to in merged if to == one)} for one in (into, entrant)
            )
            if any(field & own and field & (theirs - own) for field in fields):
                detail = "Both entered one stage, so they cannot be one person."
                raise ProblemError(409, "in_the_same_stage", detail)
        return SeasonCommand(caller.actor, EntrantMerged(entrant, into))

    return env.seasons.change(season_id, command, key)


def _scoring(before: Scoring, body: Json) -> Scoring:
    return before._replace(**{name: body[name] for name in Scoring._fields if name in body})


def _set_name(env: SeasonsEnv, caller: Caller, season_id: str, name: str, now: Instant) -> None:
    if caller.player:
        refuse_if_muted(env.players, caller.player, now)
    env.names.set(season_id, name)


def _refuse_if_suspended(caller: Caller) -> None:
    if caller.suspended:
        raise while_suspended("organise a season")
