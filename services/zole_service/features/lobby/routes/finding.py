"""Finding a game: the lobby, one's own tables, quick match and rematches."""

from collections.abc import Callable
from dataclasses import dataclass

from zole import Rules
from zole.codec import Json
from zole_service.eventstore.index import Listing
from zole_service.features.lobby.env import LobbyEnv
from zole_service.features.lobby.inviting import offer_rematch, open_invitations
from zole_service.features.lobby.quick_match import MatchQueue, MatchRequest, quick_match
from zole_service.features.lobby.rematch import find_rematch, rematch
from zole_service.features.lobby.schemas import LobbyQuery, QuickMatch, Rematch, RematchOffer
from zole_service.features.tables import listings
from zole_service.features.tables.browsing import TablePage, browse
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.rows import TableRow
from zole_service.features.tables.schemas.seating import NEW_TABLES, seating_errors
from zole_service.features.tables.schemas.views import TableList, ViewWithReceipt
from zole_service.features.tables.seating import seating_for
from zole_service.features.tables.view_types import TableView
from zole_service.http.callers import Access, PlayerId
from zole_service.http.paging import PageQuery, page_of
from zole_service.http.routing import Call, Routes

_PLAIN_RULES = ("all_pass", "mazais", "melnais", "stake", "deals", "turn_seconds", "cut")
_STAKE = Rules._fields.index("stake")


@dataclass(frozen=True)
class _Env(LobbyEnv):
    queue: MatchQueue


routes = Routes(__name__, "Tables", _Env)


@routes.operation(
    "GET", "/v1/tables", Access.VIEWER, query=LobbyQuery(), costly=True, answer=TableList
)
def list_tables(call: Call[LobbyEnv]) -> Json:
    """Browse the lobby

    Public tables, newest first. A request looks at 200 tables at most, so with filters a page can
    be short or empty: the list has ended only when `next` is null.
    """
    query = call.query
    name, wanted = listings.lobby(query["status"]), _filter_of(query)
    page = browse(call.env.tables, name, query["limit"], query.get("after"), wanted)
    return call.env.views.page(page, call.caller)


@routes.operation(
    "GET", "/v1/players/me/tables", Access.PLAYER, query=PageQuery(), answer=TableList
)
def list_my_tables(call: Call[LobbyEnv]) -> Json:
    """List your open tables

    Every table that you sit at and that has not closed, with whose turn it is. A rematch that you
    are offered is there too, with `you` null.
    """
    page = _own_tables(
        call.env, call.caller.player_id, call.query["limit"], call.query.get("after")
    )
    return call.env.views.page(page, call.caller)


@routes.operation(
    "POST",
    "/v1/quick-match",
    Access.PLAYER,
    body=QuickMatch(),
    answer=ViewWithReceipt,
    idempotent=True,
    quota=NEW_TABLES,
    errors=seating_errors({422: "invalid_rules", 503: "table_busy"}),
)
def find_quick_match(call: Call[_Env]) -> TableView:
    """Find a quick match

    Seats you with others who want the same rules and size. If you are waiting at such a table
    already, you get that one. A table that fills with people alone is rated. Keep a stream open
    or poll while you wait, or you lose your place.
    """
    body = call.body
    rules = Rules.of(**body.get("rules", {}))
    wanted = MatchRequest(rules, body["seats"], body["bots_after_seconds"], body["bot_level"])
    with seating_for(call.env, call.caller, body, alone=True) as seating:
        loaded = quick_match(seating, call.env.queue, wanted, call.key)
    return call.env.views.change(loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/rematch",
    Access.PLAYER,
    body=Rematch(),
    answer=ViewWithReceipt,
    idempotent=True,
    quota=NEW_TABLES,
    errors=seating_errors(
        {403: "not_seated", 409: "no_rematch table_full seat_taken table_closed"}
    ),
)
def join_rematch(call: Call[LobbyEnv], table_id: TableId) -> TableView:
    """Offer or accept a rematch

    Everyone who asks gets their old seat at the same new table, and the answer is its view. The
    others get a `rematch_offered` notice.
    """
    old = call.env.tables.load_visible(table_id, call.caller)
    with seating_for(call.env, call.caller, call.body) as seating:
        loaded = rematch(seating, old, call.key)
    offer_rematch(call.env.inviting, old, loaded, call.caller.player_id)
    return call.env.views.change(loaded, call.caller)


@routes.operation("GET", "/v1/tables/<table_id>/rematch", Access.VIEWER, answer=RematchOffer)
def get_rematch(call: Call[LobbyEnv], table_id: TableId) -> Json:
    """See whether a rematch is on offer

    Its seats show who has accepted.
    """
    old = call.env.tables.load(table_id).require_visible(call.caller)
    offered = find_rematch(call.env, old)[1]
    if offered and offered.table.status != "waiting" and not offered.is_visible(call.caller):
        offered = None
    return {"table": offered and call.env.views.listed([offered], call.caller)[0]}


def _filter_of(query: Json) -> Callable[[TableRow], bool] | None:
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


def _own_tables(env: LobbyEnv, player: PlayerId, limit: int, after: Listing | None) -> TablePage:
    """The player's open tables, and the rematches that keep them a seat."""
    seated = browse(env.tables, listings.open_tables_of(player), limit, after)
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
