"""Taking people out of quick match who should no longer be dealt in."""

from zole_service.features.lobby.settings import LobbySettings
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.features.tables.leaving import leave_if_waiting
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import PlayerId
from zole_service.live.subscription import Live


class MatchQueue:
    """Knows who among those waiting for a quick match is still there, and who may sit with whom."""

    def __init__(
        self, settings: LobbySettings, tables: Tables, players: Players, blocks: Blocks, live: Live
    ) -> None:
        self._settings, self._tables, self._players = settings, tables, players
        self._blocks, self._slots = blocks, live.hub.slots

    def enter(self, player: PlayerId, seconds: int) -> None:
        self._players.watch_presence(player, seconds)

    def keeps_apart(self, player: PlayerId, loaded: Loaded) -> bool:
        return self._blocks.keep_apart(player, loaded.players)

    def without_absentees(self, loaded: Loaded) -> Loaded:
        """Free the seats of those who are suspended, erased, locked out or gone."""
        # Someone who asked for slow turns is not expected to keep the app open.
        patience = max(self._settings.queue_seconds, loaded.table.rules.turn_seconds or 0) * 1000
        able = self._players.able_to_play(loaded.players)
        for player in loaded.players:
            seen = self._players.last_seen(player)
            is_silent = seen is not None and loaded.now - seen > patience
            if player not in able or (is_silent and not self._slots.held(player)):
                loaded = leave_if_waiting(self._tables, loaded.id, player)
        return loaded
