"""A player's list of open tables: those that they sit at, and rematches that keep them a seat."""

from zole_service.eventstore.index import Listing
from zole_service.features.lobby.env import LobbyEnv
from zole_service.features.lobby.inviting import open_invitations
from zole_service.features.tables.browsing import TablePage, browse
from zole_service.features.tables.listings import open_tables_of
from zole_service.features.tables.rows import TableRow
from zole_service.http.callers import PlayerId
from zole_service.http.paging import page_of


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
