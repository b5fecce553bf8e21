"""Looking at a table."""

from hashlib import sha256

import orjson
from flask import Request, Response

from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.views import View
from zole_service.features.tables.view_types import TableView
from zole_service.http.answers import json_response
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Play", TablesEnv)

_ETAG = {
    "description": "Changes with anything in your view but `now`.",
    "schema": {"type": "string"},
}
_CONDITIONAL = {
    "parameters": [
        {
            "in": "header",
            "name": "If-None-Match",
            "description": "The `ETag` of the view that you have.",
            "schema": {"type": "string"},
        }
    ],
    "responses": {
        "200": {"headers": {"ETag": _ETAG}},
        "304": {"description": "Your view is still the same.", "headers": {"ETag": _ETAG}},
    },
}


@routes.operation("GET", "/v1/tables/<table_id>", Access.VIEWER, answer=View, doc=_CONDITIONAL)
def get_view(call: Call[TablesEnv], table_id: TableId) -> Response:
    """Get the view

    A player's own, or a spectator's for anyone else.
    """
    loaded = call.env.tables.load_visible(table_id, call.caller)
    return _view_or_not_modified(call.request, call.env.views.view(loaded, call.caller))


def _view_or_not_modified(request: Request, view: TableView) -> Response:
    # The head alone would miss who is looking, and names, which change with no event.
    tag = sha256(orjson.dumps(view | {"now": None})).hexdigest()[:32]
    if "HTTP_IF_NONE_MATCH" in request.environ and request.if_none_match.contains_weak(tag):
        response = Response(status=304, headers={"Cache-Control": "no-store"})
    else:
        response = json_response(view)
    response.headers["ETag"] = f'W/"{tag}"'
    return response
