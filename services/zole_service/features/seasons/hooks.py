"""The seasons' part in making a tournament, in erasure and downloads, and in audits."""

from collections.abc import Iterator

from zole.codec import Json
from zole.terms import Actor
from zole.tournaments.seasons import MOST_STAGES
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.features.seasons.env import SeasonsEnv
from zole_service.features.seasons.repository import seasons_of
from zole_service.features.tournaments.extension_points import MAY_ADD_STAGE
from zole_service.features.tournaments.listings import stages_of
from zole_service.http.callers import Caller, PlayerId
from zole_service.lifecycle import VERIFY, Disagreement
from zole_service.problems import ProblemError


@MAY_ADD_STAGE
def require_organiser_and_room(env: SeasonsEnv, season_id: str, caller: Caller) -> None:
    env.seasons.load(season_id).state.require_organiser(caller.actor)
    if env.tournaments.index.count(stages_of(season_id)) >= MOST_STAGES:
        detail = f"A season has at most {MOST_STAGES} stages, cancelled ones included."
        raise ProblemError(409, "season_full", detail)


@ERASE
def forget_names(env: SeasonsEnv, player: PlayerId) -> None:
    for season_id in _organised_by(env, player):
        env.titles.erase(season_id)
        env.entrant_names.erase_all(season_id)


@OWN_DATA
def own_seasons(env: SeasonsEnv, player: PlayerId) -> Json:
    return {
        "seasons": [{"id": id, "name": env.titles.get(id)} for id in _organised_by(env, player)]
    }


@VERIFY
def verify_seasons(env: SeasonsEnv) -> Iterator[Disagreement]:
    """A season finds its stages by the index, so one that is missing there would not count."""
    listed: dict[str, set[str]] = {}
    for id in env.seasons.streams.ids():
        try:
            env.seasons.replay(id)
        except UNREADABLE as error:
            yield Disagreement(f"season {id}", f"it cannot be read: {error}")
    for stage in env.tournaments.load_readable(env.tournaments.streams.ids()):
        if season := stage.state.regulations.season:
            if stage.id not in listed.get(season, ()):
                listed[season] = {id for _, id in env.tournaments.index.walk(stages_of(season))}
            if stage.id not in listed[season]:
                yield Disagreement(f"season {season}", f"its stage {stage.id} is not on its list")


def _organised_by(env: SeasonsEnv, player: PlayerId) -> list[str]:
    return [id for _, id in env.seasons.index.walk(seasons_of(Actor("player", player)))]
