"""Finding tables by player, status and date, newest first."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple, get_args

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.terms import Status
from zole_service.eventstore.errors import UNREADABLE, DamagedHistoryError
from zole_service.eventstore.index import Listing
from zole_service.features.audit.env import AuditEnv
from zole_service.features.tables import listings
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError
from zole_service.redis.scanning import ServerWatch
from zole_service.work import count_work

_TIMEOUTS_SHOWN = 20


class Search(NamedTuple):
    """A table's date is that of its close, or while it is open that of its creation."""

    player: PlayerId | None = None
    status: Status | None = None
    since: Instant | None = None
    until: Instant | None = None
    in_play: bool = False  # The period is one in which it was in play, whatever its date.
    timed_out: bool = False

    def spans(self, at: Instant) -> bool:
        return (self.since is None or self.since <= at) and (self.until is None or at <= self.until)


def find(env: AuditEnv, search: Search, after: Listing | None = None) -> Iterator[Listing]:
    if search.until is not None and not search.in_play:
        past_the_end = Listing(max(search.until + 1, 0), "")
        after = min(after or past_the_end, past_the_end)

    def walk(name: str, is_closed: bool) -> Iterator[Listing]:
        listed = env.tables.index.walk(name, after, newest_first=True)
        # An open table is in play however long ago it was made.
        since = None if search.in_play and not is_closed else search.since
        return listed if since is None else takewhile(lambda each: since <= each.at, listed)

    lists = [walk(name, is_closed) for name, is_closed in _lists_for(search).items()]
    # A player's open tables share one list, whatever their status.
    mixed = search.player is not None and search.status not in (None, "closed")
    for listing in heapq.merge(*lists, reverse=True):
        count_work(1)
        id = TableId(listing.id)
        if (not mixed or describe(env, id)["status"] == search.status) and _fits(env, search, id):
            yield listing


def describe_found(
    env: AuditEnv, search: Search, table_id: TableId, *, with_timeouts: bool = False
) -> Json:
    """As `describe`, with the timeouts that match the search, if they were asked for."""
    found = describe(env, table_id)
    if (with_timeouts or search.timed_out) and found["status"] != "damaged":
        with suppress(*UNREADABLE):
            matching = _timeouts(env, search, env.tables.load(table_id))
            found["timeouts"] = list(islice(matching, _TIMEOUTS_SHOWN))
    return found


def table_ids(env: AuditEnv, search: Search) -> Iterator[TableId]:
    """As `find`, each once and none missed. With nothing to search by it goes by the streams."""
    watch, seen = ServerWatch(env.tables.client), set[str]()
    for id in env.tables.ids() if search == Search() else _found_during_play(env, search):
        if id not in seen:
            seen.add(id)
            yield TableId(id)
    watch.check()


def _found_during_play(env: AuditEnv, search: Search) -> Iterator[str]:
    """A table that starts or closes meanwhile changes lists, and can slip past the walk."""
    statuses: tuple[Status, ...] = ("waiting", "playing", "paused", "playing")
    searches = [] if search.status else [search._replace(status=status) for status in statuses]
    unfinished = [listing.id for each in searches for listing in find(env, each)]
    yield from (listing.id for listing in find(env, search))
    yield from unfinished


def paying_tables(env: AuditEnv, search: Search) -> Iterator[TableId]:
    """The tables that can have made a payment in the search's period, whatever their own date.

    They come in the order of their ids, which does not change as they close.
    """
    if search.since is None and search.until is None:
        return table_ids(env, search)
    imports = (entry for entry in env.log.entries() if entry.action == "import_table")
    found: set[str] = {entry.details["table"] for entry in imports if search.spans(entry.at)}
    found = {loaded.id for loaded in env.tables.load_readable(found)}
    # In this order, a table that is paused, resumed or closed meanwhile is not missed.
    statuses: list[Status] = ["paused", "playing", "paused", "closed"]
    for status in [search.status] if search.status else statuses:
        since = search.since if status == "closed" else None
        found.update(each.id for each in find(env, Search(search.player, status, since)))
    return map(TableId, sorted(found))


def imported_at(env: AuditEnv, table_id: TableId) -> Instant | None:
    """An imported table's payments count from its import, so that no past period changes."""
    imports = [e.at for e in env.log.entries(table=table_id) if e.action == "import_table"]
    return imports[-1] if imports else None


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


def _fits(env: AuditEnv, search: Search, table_id: TableId) -> bool:
    """Whether its history shows what the search asks. An unreadable one might, so it is kept."""
    if not (search.in_play or search.timed_out):
        return True
    try:
        loaded = env.tables.load(table_id)
        if search.in_play and not _was_in_play(env, search, loaded):
            return False
        return not search.timed_out or any(_timeouts(env, search, loaded))
    except UNREADABLE:
        return True


def _was_in_play(env: AuditEnv, search: Search, loaded: Loaded) -> bool:
    table = loaded.table
    ended = table.touched_at if table.status == "closed" else loaded.now
    first = table.created_at if search.since is None else search.since
    last = ended if search.until is None else min(ended, search.until)
    if last < max(first, table.created_at):
        return False
    started = started_at(env.tables, loaded)
    return started is not None and started <= last


def _timeouts(env: AuditEnv, search: Search, loaded: Loaded) -> Iterator[Json]:
    for at, timeout in timeouts(env.tables, loaded):
        if search.player in (None, timeout["player"]) and (search.spans(at) or not search.in_play):
            yield {"at": format_instant(at), **timeout}


def _lists_for(search: Search) -> dict[str, bool]:
    """The lists to look through, each with whether it is of closed tables."""
    statuses = [search.status] if search.status else get_args(Status)
    if search.player is None:
        return {listings.every(status): status == "closed" for status in statuses}
    closed, unfinished = listings.closed_tables_of, listings.open_tables_of
    return {
        (closed if s == "closed" else unfinished)(search.player): s == "closed" for s in statuses
    }


def started_at(tables: Tables, loaded: Loaded) -> Instant | None:
    """When play began. None if it has not."""
    if not loaded.table.deals_started:
        return None
    commits = tables.streams.commits(loaded.id, loaded.head.seq)
    return next((commit.head.at for commit in commits if "table_started" in commit.types), None)


def timeouts(tables: Tables, loaded: Loaded) -> Iterator[tuple[Instant, Json]]:
    """Each turn that ran out, oldest first: when, and its `seq`, `seat` and `player`."""
    for commit in tables.streams.commits(loaded.id, loaded.head.seq):
        for seq, event in commit.events({"turn_timed_out"}):
            player = loaded.table.seats[event.seat].player
            yield commit.head.at, {"seq": seq, "seat": event.seat, "player": player}
