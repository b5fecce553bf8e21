"""Moves that were refused, with the time that each arrived."""

from zole.codec import Json
from zole_service.features.tables.env import MovesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.refusals import all_refusals
from zole_service.features.tables.schemas.moves import RefusedMoves
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Disputes", MovesEnv)


@routes.operation("GET", "/v1/tables/<table_id>/refusals", Access.PLAYER, answer=RefusedMoves)
def get_own_refusals(call: Call[MovesEnv], table_id: TableId) -> Json:
    """List your own refused moves"""
    loaded = call.env.tables.load_visible(table_id, call.caller)
    return {"refusals": call.env.refusals.of(loaded.id, call.caller.player_id)}


@routes.operation(
    "GET",
    "/v1/operator/tables/<table_id>/refusals",
    Access.OPERATOR,
    scope=("read", "hands"),
    answer=RefusedMoves,
)
def get_all_refusals(call: Call[MovesEnv], table_id: TableId) -> Json:
    """List every seat's refused moves

    If any belongs to the deal in hand, this is logged as a look at live cards.
    """
    return {"refusals": all_refusals(call.env, call.caller, table_id)}
