"""All that the service holds about a player, for themselves or for support to hand to them."""

from zole.codec import Json
from zole.instants import format_instant
from zole.terms import Actor
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.players.accounts import present_profile
from zole_service.features.players.extension_points import OWN_DATA
from zole_service.features.players.records import Profile
from zole_service.http.callers import PlayerId
from zole_service.problems import not_found


def data_of(env: OperationsEnv, profile: Profile) -> Json:
    data: Json = {
        "exported_at": format_instant(env.now()),
        "player": present_profile(env.hooks, profile),
    }
    for of_feature in env.hooks.of(OWN_DATA):
        data |= of_feature(profile.player.id)
    return data


def data_for_support(env: OperationsEnv, operator: Actor, player: PlayerId) -> Json:
    """It holds private tables' talk, so nothing is read until the log has the entry."""
    if (profile := env.players.profile(player)) is None:
        raise not_found("player")
    env.log.record(operator, "look_at_player_data", player=player)
    return data_of(env, profile)
