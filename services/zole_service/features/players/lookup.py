"""Finding the player that a request or a command names."""

from zole_service.features.players.extension_points import HAS_HISTORY
from zole_service.features.players.records import Players
from zole_service.hooks import Hooks
from zole_service.http.callers import Caller, PlayerId
from zole_service.problems import ProblemError, not_found
from zole_service.redis import layout


class PlayerLookup:
    def __init__(self, players: Players, hooks: Hooks) -> None:
        self._players, self._hooks = players, hooks

    def is_known(self, player: PlayerId) -> bool:
        """An erased or imported player has no record, but their tables and chips remain."""
        return layout.is_id(player) and bool(
            self._players.get(player) or any(has(player) for has in self._hooks.of(HAS_HISTORY))
        )

    def require(self, player: PlayerId) -> None:
        if not self.is_known(player):
            raise not_found("player")

    def find(self, caller: Caller, player: PlayerId) -> PlayerId:
        """The id in a path, where `me` is the caller's. Only operators find erased players."""
        if player == "me" and caller.player is not None:
            return caller.player
        if self.is_known(player) if caller.role == "operator" else self._players.get(player):
            return player
        detail = "There is no such player. Check the id; `me` needs a player's token."
        raise ProblemError(404, "player_not_found", detail)
