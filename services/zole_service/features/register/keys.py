"""The register's keys in Redis. They share one slot, so that one script can change them all."""

from zole_service.eventstore.envelope import History
from zole_service.features.register.merkle import Tile
from zole_service.redis import layout

PREFIX = layout.in_shard("register", "")
# These two are the truth. Every other key is derived from them.
ENTRIES = f"{PREFIX}entries"  # A stream. An entry's id is its index plus one.
ARCHIVED = f"{PREFIX}archived"  # The hash of each bundle of entries that has moved to a file.

STATE = f"{PREFIX}state"  # `head`, and `closed`: the time before which nothing more is booked.
RESTORED = "restored"  # A field of the state, from a restore until its break has been declared.
MARKS = f"{PREFIX}marks"  # For each history, its last entered `seq` and that entry's index.


def tile_key(tile: Tile) -> str:
    """At level 0 it holds the leaves themselves, from which their hashes follow."""
    return f"{PREFIX}tile:{tile.level}:{tile.number}"


def player_key(player: str) -> str:
    """The indexes of the entries that move the player's chips, in order, as fixed-width numbers."""
    return f"{PREFIX}player:{player}"


def mark_field(history: History) -> str:
    return f"{history.kind}:{history.id}"
