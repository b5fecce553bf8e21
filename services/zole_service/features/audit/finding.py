"""Finding tables by player, status and date, newest first."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple, get_args

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.terms import Status
from zole_service.eventstore.errors import DamagedHistoryError
from zole_service.eventstore.index import Listing
from zole_service.features.audit.env import AuditEnv
from zole_service.features.tables import listings
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError
from zole_service.work import count_work


class Search(NamedTuple):
    """A table's date is that of its close, or while it is open that of its creation."""

    player: PlayerId | None = None
    status: Status | None = None
    since: Instant | None = None
    until: Instant | None = None

    def spans(self, at: Instant) -> bool:
        return (self.since is None or self.since <= at) and (self.until is None or at <= self.until)


def find(env: AuditEnv, search: Search, after: Listing | None = None) -> Iterator[Listing]:
    if search.until is not None:
        past_the_end = Listing(max(search.until + 1, 0), "")
        after = min(after or past_the_end, past_the_end)
    lists = [env.tables.index.walk(name, after, newest_first=True) for name in _lists_for(search)]
    # A player's open tables share one list, whatever their status.
    mixed = search.player is not None and search.status not in (None, "closed")
    for listing in heapq.merge(*lists, reverse=True):
        if not search.spans(listing.at):
            return
        if not mixed or describe(env, TableId(listing.id))["status"] == search.status:
            yield listing


def table_ids(env: AuditEnv, search: Search) -> Iterator[TableId]:
    """As `find`. With nothing to search by it goes by the streams, and so misses no table."""
    if search == Search():
        return env.tables.ids()
    return (TableId(listing.id) for listing in find(env, search))


def describe(env: AuditEnv, table_id: TableId) -> Json:
    """One damaged table must not hide the others, so it is listed as such."""
    count_work(5)
    try:
        loaded = env.tables.load(table_id)
    except (DamagedHistoryError, ProblemError):
        unknown = "origin", "created_at", "closed_at", "stake", "deals_played", "version"
        return {"id": table_id, "status": "damaged", **dict.fromkeys(unknown), "seats": []}
    table = loaded.table
    names = env.players.names(seat.player for seat in table.seats if seat.player)
    return {
        "id": table_id,
        "status": table.status,
        "origin": table.created.origin,
        "created_at": format_instant(table.created_at),
        "closed_at": format_instant(table.touched_at) if table.status == "closed" else None,
        "stake": table.rules.stake,
        "deals_played": table.deals_played,
        "version": loaded.head.seq,
        "seats": [
            {
                "seat": number,
                "player": seat.player,
                "name": names.get(seat.player or ""),
                "bot": seat.bot,
                "score": seat.score,
            }
            for number, seat in enumerate(table.seats)
        ],
    }


def _lists_for(search: Search) -> list[str]:
    statuses = [search.status] if search.status else get_args(Status)
    if search.player is None:
        return [listings.every(status) for status in statuses]
    closed, unfinished = listings.closed_tables_of, listings.open_tables_of
    return sorted({(closed if s == "closed" else unfinished)(search.player) for s in statuses})
