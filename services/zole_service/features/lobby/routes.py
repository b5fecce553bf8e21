"""Finding a game: the lobby, one's own tables, quick match and rematches."""

from functools import partial

from zole import Rules
from zole.codec import Json
from zole_service.features.lobby.quick_match import Wish, quick_match
from zole_service.features.lobby.rematch import find_rematch, rematch
from zole_service.features.lobby.schemas import LobbyQuery, RematchOffer, TableList
from zole_service.features.tables import listings
from zole_service.features.tables.browsing import browse, meets
from zole_service.features.tables.list_views import present_listed, present_page
from zole_service.features.tables.routes.seats import door_errors
from zole_service.features.tables.schemas.seating import QuickMatch, Rematch
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.seating import door_for
from zole_service.features.tables.views import is_visible, load_visible, present_change
from zole_service.http.authentication import Access
from zole_service.http.paging import PageQuery
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tables")


@routes.operation("GET", "/v1/tables", Access.VIEWER, query=LobbyQuery(), answer=TableList)
def list_tables(call: Call) -> Json:
    """Browse the lobby

    Public tables, newest first. A request looks at 200 tables at most, so with filters a page can
    be short or empty: the list has ended only when `next` is null.
    """
    query = call.query
    name, wanted = listings.lobby(query["status"]), partial(meets, query)
    page = browse(call.service, name, query["limit"], query.get("after"), wanted)
    return present_page(call, page)


@routes.operation(
    "GET", "/v1/players/me/tables", Access.PLAYER, query=PageQuery(), answer=TableList
)
def list_my_tables(call: Call) -> Json:
    """List your open tables

    Every table that you sit at and that has not closed, with whose turn it is.
    """
    name = listings.open_tables_of(str(call.caller.id))
    page = browse(call.service, name, call.query["limit"], call.query.get("after"))
    return present_page(call, page)


@routes.operation(
    "POST",
    "/v1/quick-match",
    Access.PLAYER,
    body=QuickMatch(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors=door_errors({422: "invalid_rules", 503: "table_busy"}),
)
def find_quick_match(call: Call) -> Json:
    """Find a quick match

    Seats you with others who want the same rules and size. If you are waiting at such a table
    already, you get that one. A table that fills with people alone is rated.
    """
    body = call.body
    rules = Rules.of(**body.get("rules", {}))
    wish = Wish(rules, body["seats"], body["bots_after_seconds"], body["bot_level"])
    with door_for(call.service, call.caller, body.get("entropy"), alone=True) as door:
        loaded = quick_match(door, wish, call.request)
    return present_change(call.service, loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/rematch",
    Access.PLAYER,
    body=Rematch(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors=door_errors({403: "not_seated", 409: "no_rematch table_full seat_taken table_closed"}),
)
def join_rematch(call: Call, table_id: str) -> Json:
    """Offer or accept a rematch

    Everyone who asks gets their old seat at the same new table, and the answer is its view.
    """
    old = load_visible(call.service, table_id, call.caller)
    with door_for(call.service, call.caller, call.body.get("entropy")) as door:
        loaded = rematch(door, old, call.request)
    return present_change(call.service, loaded, call.caller)


@routes.operation("GET", "/v1/tables/<table_id>/rematch", Access.VIEWER, answer=RematchOffer)
def get_rematch(call: Call, table_id: str) -> Json:
    """See whether a rematch is on offer

    Its seats show who has accepted.
    """
    offered = find_rematch(call.service, load_visible(call.service, table_id, call.caller))[1]
    if offered and offered.table.status != "waiting" and not is_visible(offered, call.caller):
        offered = None
    return {"table": offered and present_listed(call.service, [offered], call.caller)[0]}
