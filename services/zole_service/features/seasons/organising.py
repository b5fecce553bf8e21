"""Creating a season, changing it, and saying that two of its entrants are one person."""

from zole.codec import Json
from zole.instants import Instant
from zole.tournaments.seasons import Scoring
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.repository import Current
from zole_service.features.seasons.env import SeasonsEnv
from zole_service.features.seasons.repository import (
    EntrantMerged,
    ScoringChanged,
    Season,
    SeasonCommand,
    SeasonCreated,
)
from zole_service.features.tournaments.organising import refuse_if_silenced
from zole_service.http.callers import Caller, while_suspended
from zole_service.problems import ProblemError


def create(
    env: SeasonsEnv, caller: Caller, body: Json, key: IdempotencyKey | None
) -> Current[Season]:
    new_id = env.seasons.new_id(key)

    def command(now: Instant) -> SeasonCommand:
        refuse_if_silenced(env.players, caller, now)
        env.house.policy().terms.check_organiser(caller, is_paid=False)
        env.titles.set(new_id, body["name"])
        return SeasonCommand(caller.actor, SeasonCreated(caller.actor, _scoring(Scoring(), body)))

    loaded = env.seasons.create(command, key, new_id)
    if loaded.id != new_id:
        env.titles.erase(new_id)
    return loaded


def edit(
    env: SeasonsEnv, caller: Caller, season_id: str, changes: Json, key: IdempotencyKey | None
) -> Current[Season]:
    def command(loaded: Current[Season]) -> SeasonCommand:
        _require_organiser(loaded.state, caller)
        if "name" in changes:
            refuse_if_silenced(env.players, caller, loaded.now)
            env.titles.set(season_id, changes["name"])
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
        _require_organiser(loaded.state, caller)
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


def _require_organiser(season: Season, caller: Caller) -> None:
    season.require_organiser(caller.actor)
    if caller.suspended:
        raise while_suspended("organise a season")
