"""A table's history for anyone who may watch it, and the service's own check of that history."""

from flask import Response

from zole.codec import Json
from zole_service.features.audit.exporting import NDJSON, as_ndjson, export_lines
from zole_service.features.audit.schemas import LINES, Verification
from zole_service.features.audit.stored import store_trust, verify_public
from zole_service.features.tables.views import load_visible
from zole_service.http.authentication import Access
from zole_service.http.downloads import download
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Audit")


@routes.operation(
    "GET", "/v1/tables/<table_id>/export", Access.VIEWER, answer=LINES, media_type=NDJSON
)
def export_table(call: Call, table_id: str) -> Response:
    """Export the signed history

    It is the same for every caller. Finished deals are open; the deal in hand stays sealed.
    Check it with `zole audit verify`.
    """
    loaded = load_visible(call.service, table_id, call.caller)
    lines = as_ndjson(export_lines(call.service, loaded))
    return download(lines, NDJSON, f"zole-{loaded.id}.ndjson")


@routes.operation("GET", "/v1/tables/<table_id>/verification", Access.VIEWER, answer=Verification)
def verify_table(call: Call, table_id: str) -> Json:
    """Have the service verify the public export

    This is the service's own word. For proof, verify the export yourself.
    """
    loaded = load_visible(call.service, table_id, call.caller)
    return verify_public(call.service, loaded, store_trust(call.service)).as_json()
