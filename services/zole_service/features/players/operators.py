"""What operators do to a player's credentials and record. It goes into the operator log."""

from zole import Actor
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.erasure import erase
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError


def revoke_guest_tokens(env: PlayersEnv, by: Actor, player: PlayerId) -> None:
    _require_player(env, player)
    env.log.record(by, "revoke_guest_tokens", player=player)
    env.players.revoke_tokens(player)


def erase_player(env: PlayersEnv, by: Actor, player: PlayerId) -> None:
    _require_player(env, player)
    env.log.record(by, "erase_player", player=player)
    erase(env, player)


def _require_player(env: PlayersEnv, player: PlayerId) -> None:
    if env.players.get(player) is None:
        raise ProblemError(404, "player_not_found", "There is no such player, or they are erased.")
