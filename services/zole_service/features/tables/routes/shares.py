"""Making, reading and revoking a table's share link."""

from flask import Response

from zole.codec import Json
from zole.errors import NotAllowedError
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.shares import ShareLink
from zole_service.http.answers import no_content
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tables", TablesEnv)

_PATH = "/v1/tables/<table_id>/share"
_ERRORS = {403: "not_seated"}


@routes.operation(
    "POST", _PATH, Access.PLAYER, answer=ShareLink, status=201, errors={403: "not_seated forbidden"}
)
def share_table(call: Call[TablesEnv], table_id: TableId) -> Json:
    """Make a share link

    It shows a private table's finished deals, and never a live hand. Until it is revoked, all of
    the table's players get the same one. A private tournament's tables cannot be shared.
    """
    _require_seat(call, table_id)
    return {"share": call.env.shares.make(table_id)}


@routes.operation("GET", _PATH, Access.PLAYER, answer=ShareLink, errors=_ERRORS)
def get_share(call: Call[TablesEnv], table_id: TableId) -> Json:
    """See whether a table is shared"""
    _require_seat(call, table_id)
    return {"share": call.env.shares.code(table_id)}


@routes.operation("DELETE", _PATH, Access.PLAYER, answer=None, status=204, errors=_ERRORS)
def revoke_share(call: Call[TablesEnv], table_id: TableId) -> Response:
    """Revoke the share link

    Any of the table's players may. A link that is made later is a different one.
    """
    _require_seat(call, table_id)
    call.env.shares.revoke(table_id, by=call.caller.player_id)
    return no_content()


def _require_seat(call: Call[TablesEnv], table_id: TableId) -> None:
    if call.caller.player not in call.env.tables.load_visible(table_id, call.caller).players:
        raise NotAllowedError("not_seated", "Only a table's own players can share it.")
