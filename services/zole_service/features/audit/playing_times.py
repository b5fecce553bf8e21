"""When a table was in play, and when its clock moved for someone, as its history tells."""

from collections.abc import Iterator

from zole.codec import Json
from zole.instants import Instant
from zole_service.features.tables.repository import Loaded, Tables


def started_at(tables: Tables, loaded: Loaded) -> Instant | None:
    """When play began. None if it has not."""
    if not loaded.table.deals_started:
        return None
    commits = tables.streams.commits(loaded.id, loaded.head.seq)
    return next((commit.head.at for commit in commits if "table_started" in commit.types), None)


def timeouts(tables: Tables, loaded: Loaded) -> Iterator[tuple[Instant, Json]]:
    """Each turn that ran out, oldest first: when, and its `seq`, `seat` and `player`."""
    if loaded.table.rules.turn_seconds is None:
        return
    for commit in tables.streams.commits(loaded.id, loaded.head.seq):
        for seq, event in commit.events({"turn_timed_out"}):
            player = loaded.table.seats[event.seat].player
            yield commit.head.at, {"seq": seq, "seat": event.seat, "player": player}
