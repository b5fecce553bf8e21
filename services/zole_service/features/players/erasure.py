"""Erasing a person. Histories hold only an id, so they stay as they are, and still verify."""

from zole_service.features.players.accounts import refuse_if_muted
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.extension_points import CONFIRM_ERASURE, ERASE, MAY_ERASE_ONESELF
from zole_service.features.players.logins import adopt, point_login
from zole_service.features.players.records import Profile
from zole_service.features.players.repository import PlayerErased
from zole_service.http.callers import PlayerId, while_suspended
from zole_service.redis.scripts import despite_maxmemory


def erase_oneself(env: PlayersEnv, profile: Profile, *, forfeit_chips: bool = False) -> None:
    """As `erase`, unless that would be a way out of a sanction, a stake or a debt."""
    player = profile.player
    if player.suspended:
        raise while_suspended("erase yourself")
    if profile.login:  # A guest can become another anyway, but a login would come back unmuted.
        refuse_if_muted(env.players, player.id, env.now())
    for check in env.hooks.of(MAY_ERASE_ONESELF):
        check(profile)
    for ask in () if forfeit_chips else env.hooks.of(CONFIRM_ERASURE):
        ask(player.id)
    erase(env, player.id)


def erase(env: PlayersEnv, player: PlayerId) -> None:
    """Have every feature forget the player, and delete their record. It is safe to repeat."""
    _run_hooks(env, player)
    profile = env.players.profile(player)
    with despite_maxmemory():
        if profile and profile.login:  # So that its next player inherits any sanction.
            adopt(env, profile.login, player)
        env.credentials.record(player, PlayerErased())
    if (profile := env.players.profile(player)) and profile.login:
        point_login(env.redis, profile.login, player, None)
    env.players.erase(player)
    _run_hooks(env, player)  # Whatever they began while the token still worked.


def _run_hooks(env: PlayersEnv, player: PlayerId) -> None:
    for erase_from_feature in env.hooks.of(ERASE):
        erase_from_feature(player)
