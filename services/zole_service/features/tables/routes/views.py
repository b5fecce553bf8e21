"""Looking at a table."""

from hashlib import sha256

import orjson
from flask import Response, request

from zole.codec import Json
from zole_service.features.tables.schemas.views import View
from zole_service.features.tables.views import load_visible, present_view
from zole_service.http.answers import json_response
from zole_service.http.authentication import Access
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Play")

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
def get_view(call: Call, table_id: str) -> Response:
    """Get the view

    A player's own, or a spectator's for anyone else.
    """
    loaded = load_visible(call.service, table_id, call.caller)
    return _unless_known(present_view(call.service, loaded, call.caller))


def _unless_known(view: Json) -> Response:
    # The head alone would miss who is looking, and names, which change with no event.
    tag = sha256(orjson.dumps(view | {"now": None})).hexdigest()[:32]
    if "If-None-Match" in request.headers and request.if_none_match.contains_weak(tag):
        response = Response(status=304, headers={"Cache-Control": "no-store"})
    else:
        response = json_response(view)
    response.headers["ETag"] = f'W/"{tag}"'
    return response
