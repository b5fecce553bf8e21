"""The lobby's filters, and a player's open tables with the rematches that keep them a seat."""

from collections.abc import Callable

from zole.codec import Json
from zole.rules import Rules
from zole_service.eventstore.index import Listing
from zole_service.features.lobby.env import LobbyEnv
from zole_service.features.lobby.inviting import open_invitations
from zole_service.features.tables.browsing import TablePage, browse
from zole_service.features.tables.listings import open_tables_of
from zole_service.features.tables.rows import TableRow
from zole_service.http.callers import PlayerId
from zole_service.http.paging import page_of

_PLAIN_RULES = ("all_pass", "mazais", "melnais", "stake", "deals", "turn_seconds", "cut")
_STAKE = Rules._fields.index("stake")


def filter_of(query: Json) -> Callable[[TableRow], bool] | None:
    """The test of whether a table passes every filter in the query. None if it has no filter."""
    if query.keys().isdisjoint((*_PLAIN_RULES, "seats", "bots", "min_stake", "max_stake")):
        return None
    exact = [(Rules._fields.index(name), query[name]) for name in _PLAIN_RULES if name in query]
    least, most = query.get("min_stake", 0), query.get("max_stake", float("inf"))
    seats, bots = query.get("seats"), query.get("bots")

    def meets(row: TableRow) -> bool:
        rules = row.rule_values
        for place, wanted in exact:
            if rules[place] != wanted:
                return False
        return (
            least <= rules[_STAKE] <= most
            and seats in (None, len(row.seat_values))
            and (bots is None or bots == any(seat.bot for seat in row.seats))
        )

    return meets


def own_tables(env: LobbyEnv, player: PlayerId, limit: int, after: Listing | None) -> TablePage:
    seated = browse(env.tables, open_tables_of(player), limit, after)
    offered = [
        loaded.row
        for loaded, _ in open_invitations(env.inviting, player)
        if loaded.table.created.origin == "rematch"
        and (after is None or _place(loaded.row) < after)
        and (seated.next is None or _place(loaded.row) >= seated.next)
    ]
    page = page_of(sorted(seated.items + offered, key=_place, reverse=True), limit, _place)
    return page._replace(next=page.next or seated.next)


def _place(row: TableRow) -> Listing:
    return Listing(row.created_at, row.id)
