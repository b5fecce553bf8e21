"""The first release kept no index of names."""

from zole_service.features.players.records import Players
from zole_service.features.players.searching import index_names
from zole_service.store_format import MIGRATION


@MIGRATION
def index_players_names(players: Players) -> None:
    index_names(players)
