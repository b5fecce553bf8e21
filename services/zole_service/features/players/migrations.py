"""Bringing earlier releases' players up to date."""

from contextlib import suppress

from zole_service.features.operators.log import DamagedLogError
from zole_service.features.players.accounts import REVOKE_ACTION
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.records import Players
from zole_service.features.players.searching import index_names
from zole_service.store_format import MIGRATION


@MIGRATION
def index_every_word_of_names(players: Players) -> None:
    """Format 1 had no index of names, and format 2 indexed a name only by its beginning."""
    index_names(players)


@MIGRATION
def revoke_jwts_as_logged(env: PlayersEnv) -> None:
    """Format 2 logged the revocation of a login player's tokens, and kept no time for it."""
    with suppress(DamagedLogError):  # The log's own check reports that.
        for entry in env.log.entries(action=REVOKE_ACTION):
            env.players.revoke_jwts(entry.details["player"], entry.at)
