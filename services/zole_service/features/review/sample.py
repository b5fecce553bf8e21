"""The deals that a report covers, in a walk that can be put down and taken up again."""

from collections.abc import Iterator
from typing import NamedTuple

from zole.instants import Instant
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.index import Listing
from zole_service.features.review.env import ReviewEnv
from zole_service.features.tables import listings
from zole_service.features.tables.finished_deals import FinishedDeal, finished_deals
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId

DEFAULT_DEALS = 2_000


class ReportScope(NamedTuple):
    """Deals that finished from `since` to `until`, at a player's tables or at all."""

    player: PlayerId | None = None
    since: Instant | None = None
    until: Instant | None = None
    deals: int = DEFAULT_DEALS


class Place(NamedTuple):
    """How far the walk has come. `after` is an event of `table`, or None once that is done."""

    list: int = 0
    at: Instant = 0
    table: str | None = None
    after: int | None = None
    deals: int = 0
    unreadable: int = 0


class Step(NamedTuple):
    place: Place
    deal: FinishedDeal | None = None
    seated: tuple[str | None, ...] = ()


def walk(env: ReviewEnv, scope: ReportScope, place: Place) -> Iterator[Step]:
    """Tables in play and then closed ones, the newest first. Each table ends in a bare step."""
    for number, listing, after in _tables(env, scope, place):
        if place.deals >= scope.deals:
            return
        place = place._replace(list=number, at=listing.at, table=listing.id)
        try:
            for deal, seated in _deals(env, scope, TableId(listing.id), after):
                place = place._replace(after=deal.seq, deals=place.deals + 1)
                yield Step(place, deal, seated)
                if place.deals >= scope.deals:
                    return
        except UNREADABLE:
            place = place._replace(unreadable=place.unreadable + 1)
        place = place._replace(after=None)
        yield Step(place)


def _deals(
    env: ReviewEnv, scope: ReportScope, table_id: TableId, after: int
) -> Iterator[tuple[FinishedDeal, tuple[str | None, ...]]]:
    loaded = env.tables.load(table_id)
    if not loaded.table.counts or (scope.until and loaded.table.created_at > scope.until):
        return
    seated = tuple(seat.player for seat in loaded.table.seats)
    for deal in finished_deals(env.tables, loaded, after):
        if scope.until is not None and deal.at > scope.until:
            return
        if scope.since is None or deal.at >= scope.since:
            yield deal, seated


def _tables(env: ReviewEnv, scope: ReportScope, place: Place) -> Iterator[tuple[int, Listing, int]]:
    names = [listings.every("playing"), listings.every("paused"), listings.every("closed")]
    if scope.player is not None:
        names = [listings.open_tables_of(scope.player), listings.closed_tables_of(scope.player)]
    cursor = Listing(place.at, place.table) if place.table else None
    if cursor and place.after is not None:
        yield place.list, cursor, place.after
    for number, name in enumerate(names[place.list :], start=place.list):
        for listing in env.tables.index.walk(name, cursor, newest_first=True):
            # Closed tables are in the order of their closing.
            if name == names[-1] and scope.since is not None and listing.at < scope.since:
                return
            yield number, listing, 0
        cursor = None
