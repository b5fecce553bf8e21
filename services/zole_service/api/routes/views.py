"""Looking at a table."""

from zole.codec import Json
from zole_service.api.auth import Access
from zole_service.api.presenting import load_visible, present_view
from zole_service.api.routing import Call, Routes
from zole_service.api.schemas.views import View

routes = Routes(__name__, "Play")


@routes.operation("GET", "/v1/tables/<table_id>", Access.VIEWER, answer=View)
def get_view(call: Call, table_id: str) -> Json:
    """Get the view

    A player's own, or a spectator's for anyone else.
    """
    loaded = load_visible(call.service, table_id, call.caller)
    return present_view(call.service, loaded, call.caller)
