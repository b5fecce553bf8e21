"""Hiding a player's history and statistics, from which a stranger could add up their chips."""

from zole_service.features.players.records import Players
from zole_service.features.results.settings import ResultsSettings
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError


class Privacy:
    """A history is public unless its player or the operator has hidden it."""

    def __init__(self, settings: ResultsSettings, players: Players) -> None:
        self._settings, self._players = settings, players

    def hide(self, player: PlayerId, *, hidden: bool) -> None:
        self._players.set_hides_history(player, hidden)

    def of(self, player: PlayerId) -> dict[str, bool]:
        return {
            "hide_history": self._players.hides_history(player),
            "hidden_by_operator": self._settings.hide_histories,
        }

    def is_hidden(self, player: PlayerId) -> bool:
        return any(self.of(player).values())

    def require_public(self, player: PlayerId) -> None:
        if self.is_hidden(player):
            detail = "This player's history is shown only to them and to operators."
            raise ProblemError(403, "history_hidden", detail)
