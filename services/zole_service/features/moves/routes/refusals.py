"""Moves that were refused, with the time that each arrived."""

from zole.codec import Json
from zole_service.features.interventions.schemas import RefusedMoves
from zole_service.features.moves.refusals import all_refusals, own_refusals
from zole_service.features.tables.views import load_visible
from zole_service.http.authentication import Access
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Disputes")


@routes.operation("GET", "/v1/tables/<table_id>/refusals", Access.PLAYER, answer=RefusedMoves)
def get_own_refusals(call: Call, table_id: str) -> Json:
    """List your own refused moves"""
    loaded = load_visible(call.service, table_id, call.caller)
    return {"refusals": own_refusals(call.service, loaded.id, call.caller.id or "")}


@routes.operation(
    "GET", "/v1/operator/tables/<table_id>/refusals", Access.OPERATOR, answer=RefusedMoves
)
def get_all_refusals(call: Call, table_id: str) -> Json:
    """List every seat's refused moves

    If any belongs to the deal in hand, this is logged as a look at live cards.
    """
    return {"refusals": all_refusals(call.service, call.caller.actor, table_id)}
