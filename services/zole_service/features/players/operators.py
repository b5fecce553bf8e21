"""What operators do to a player's credentials and record. It goes into the operator log."""

from zole import Actor
from zole_service.features.players.accounts import revoke_tokens
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.erasure import erase
from zole_service.features.players.records import Profile
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError

ERASE_ACTION = "erase_player"
REVOKE_ACTION = "revoke_guest_tokens"  # The log's name for it, for a login's player too.


def revoke_player_tokens(env: PlayersEnv, by: Actor, player: PlayerId) -> None:
    profile = _require_player(env, player)
    logged = env.log.record(by, REVOKE_ACTION, player=player)
    revoke_tokens(env, player, max(logged.at, env.now()), is_guest=profile.login is None)


def erase_player(env: PlayersEnv, by: Actor, player: PlayerId) -> None:
    _require_player(env, player)
    env.log.record(by, ERASE_ACTION, player=player)
    erase(env, player)


def _require_player(env: PlayersEnv, player: PlayerId) -> Profile:
    if (profile := env.players.profile(player)) is None:
        raise ProblemError(404, "player_not_found", "There is no such player, or they are erased.")
    return profile
