"""A table's history for anyone who may watch it, and the service's own check of that history."""

from flask import Response

from zole.codec import Json
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import NDJSON, as_ndjson, export_lines
from zole_service.features.audit.schemas import LINES, Verification
from zole_service.features.audit.stored import store_trust, verify_public
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.shares import ShareQuery
from zole_service.http.callers import Access
from zole_service.http.downloads import download
from zole_service.http.operation import EXPORTS
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Audit", AuditEnv)


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/export",
    Access.VIEWER,
    query=ShareQuery(),
    answer=LINES,
    media_type=NDJSON,
    quota=EXPORTS,
    costly=True,
)
def export_table(call: Call[AuditEnv], table_id: TableId) -> Response:
    """Export the signed history

    It is the same for every caller. Finished deals are open; the deal in hand stays sealed.
    Check it with `zole audit verify`.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    lines = as_ndjson(export_lines(call.env, loaded))
    return download(lines, NDJSON, f"zole-{loaded.id}.ndjson")


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/verification",
    Access.VIEWER,
    query=ShareQuery(),
    answer=Verification,
    quota=EXPORTS,
    costly=True,
)
def verify_table(call: Call[AuditEnv], table_id: TableId) -> Json:
    """Have the service verify the public export

    This is the service's own word. For proof, verify the export yourself.
    """
    loaded = call.env.shares.load_shared(table_id, call.caller, call.query.get("share"))
    trust = store_trust(call.env)
    return call.env.verdicts.get(
        loaded, trust, lambda: verify_public(call.env, loaded, trust)
    ).as_json()
