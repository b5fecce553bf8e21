"""`zole audit` over HTTP: find, replay, export, verify and import."""

from collections.abc import Iterator

import flask
from flask import Response
from werkzeug.exceptions import RequestEntityTooLarge

from zole.codec import Json
from zole_service.features.audit import bulk_export, finding, importing, replaying, schemas
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import NDJSON, as_ndjson
from zole_service.features.audit.reading import read_export
from zole_service.features.audit.reports import Summary, UnreadableError
from zole_service.features.audit.stored import store_trust, verify_stored
from zole_service.features.audit.whole_store import verify_store
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import Access
from zole_service.http.downloads import download
from zole_service.http.paging import cursor_text, page_of
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Operator", AuditEnv)

_MOST_REFUSALS = 1_000  # Then the rest of the body is not read.
MAX_IMPORT_BYTES = 256 * 1024 * 1024
_TEXT = {"schema": {"type": "string"}}
_FILE = {"schema": {"type": "string", "format": "binary"}}
_OR_CSV = {"responses": {"200": {"content": {"text/csv": _TEXT}}}}


@routes.operation(
    "GET",
    "/v1/operator/tables",
    Access.OPERATOR,
    scope="read",
    query=schemas.FindQuery(),
    answer=schemas.FoundTables,
)
def find_tables(call: Call[AuditEnv]) -> Json:
    """Find tables by player, status and date

    A table's date is that of its close, or while it is open that of its creation. With
    `in_play`, it is found by any moment from its first deal to its close.
    """
    search = schemas.search_of(call.query)
    found = finding.find(call.env, search, call.query.get("after"))
    page = page_of(found, call.query["limit"], cursor_text)
    asked = call.query["with_timeouts"]
    tables = [
        finding.describe_found(call.env, search, TableId(id), with_timeouts=asked)
        for _, id in page.items
    ]
    return {"tables": tables, "next": page.next}


@routes.operation(
    "GET",
    "/v1/operator/tables/<table_id>/replay",
    Access.OPERATOR,
    scope=("read", "hands"),
    query=schemas.ReplayQuery(),
    answer={"type": "string"},
    media_type="text/plain",
    errors={404: "event_not_found", 422: "unknown_seat"},
    doc={"responses": {"200": {"content": {NDJSON: _TEXT}}}},
)
def replay_table(call: Call[AuditEnv], table_id: TableId) -> Response:
    """Replay a table deal by deal

    It ends with the whole state at that moment. As NDJSON, each event is a line with its `text`,
    and the last line has the `state`. A replay that reaches the deal in hand is logged.
    """
    until, seat = call.query.get("at", replaying.Moment()), call.query.get("seat")
    account = replaying.replay(call.env, call.caller, table_id, until, seat)
    if call.query["format"] == "ndjson":
        return download(as_ndjson(account), NDJSON)
    return download(map(str.encode, replaying.as_text(account)), "text/plain")


@routes.operation(
    "GET",
    "/v1/operator/tables/<table_id>/export",
    Access.OPERATOR,
    scope=("read", "hands"),
    query=schemas.FormatQuery(),
    answer=schemas.LINES,
    media_type=NDJSON,
    doc=_OR_CSV,
)
def export_open_table(call: Call[AuditEnv], table_id: TableId) -> Response:
    """Export a table with its live hands open

    Exporting a table in play is logged. A seed stays sealed until its deal is over, even here.
    """
    selection = bulk_export.Selection(table_id, format=call.query["format"], open_hands=True)
    return _export(call, selection)


@routes.operation(
    "GET",
    "/v1/operator/export",
    Access.OPERATOR,
    scope=("read", "hands"),
    query=schemas.ExportQuery(),
    answer=schemas.LINES,
    media_type=NDJSON,
    doc=_OR_CSV,
)
def export_tables(call: Call[AuditEnv]) -> Response:
    """Export all tables, or those that a search finds"""
    query, search = call.query, schemas.search_of(call.query)
    selection = bulk_export.Selection(None, search, query["format"], query["open_hands"])
    proof = {"with_register": query["with_register"], "tree_size": query.get("tree_size")}
    return _export(call, selection._replace(**proof))


@routes.operation(
    "GET",
    "/v1/operator/tables/<table_id>/verification",
    Access.OPERATOR,
    scope="read",
    answer=schemas.StoredVerification,
)
def verify_stored_table(call: Call[AuditEnv], table_id: TableId) -> Json:
    """Verify a stored table, the deal in hand included"""
    report, disagreements = verify_stored(call.env, table_id, store_trust(call.env))
    return report.as_json() | {"disagreements": [each._asdict() for each in disagreements]}


@routes.operation(
    "GET",
    "/v1/operator/verification",
    Access.OPERATOR,
    scope="read",
    answer={"type": "string"},
    media_type=NDJSON,
)
def verify_everything(call: Call[AuditEnv]) -> Response:
    """Verify the whole store

    A line for each table and each `disagreement`, as they are found. The last has the `summary`.
    """
    findings, summary = verify_store(call.env, store_trust(call.env)), Summary(True)

    def lines() -> Iterator[bytes]:
        for found in findings:
            summary.count(found)
            yield from as_ndjson([found.as_json()])
        yield from as_ndjson([summary.as_json()])

    return download(lines(), NDJSON)


@routes.operation(
    "POST",
    "/v1/operator/import",
    Access.OPERATOR,
    scope="admin",
    query=schemas.ImportQuery(),
    answer=schemas.ImportedTables,
    errors={400: "unreadable_export", 409: "import_refused", 413: "body_too_large"},
    doc={"requestBody": {"required": True, "content": {"application/octet-stream": _FILE}}},
)
def import_tables(call: Call[AuditEnv]) -> Json:
    """Import closed tables

    The body is an export of up to 256 MiB, which may be gzipped. Each table is verified, and then
    stored whole or not at all; sending it again is harmless. An error lists in `tables` what
    became of each table that was read.
    """
    flask.request.max_content_length = MAX_IMPORT_BYTES
    keys = call.query.get("public_keys", "").replace(",", " ").split()
    tables: list[Json] = []
    refusals = 0
    try:
        lines = read_export(flask.request.stream)
        for imported in importing.import_tables(call.env, lines, keys, call.caller.actor):
            tables.append(imported.as_json())
            if imported.outcome == "refused" and (refusals := refusals + 1) == _MOST_REFUSALS:
                break
    except UnreadableError as error:
        detail = f"The body cannot be read at {error}"
        raise ProblemError(400, "unreadable_export", detail, tables=tables) from None
    except RequestEntityTooLarge:
        detail = "The body is over 256 MiB. Gzip it, split it, or use `zole audit import`."
        raise ProblemError(413, "body_too_large", detail, tables=tables) from None
    if refused := next((table for table in tables if table["outcome"] == "refused"), None):
        detail = f"Table {refused['table']} was refused. {refused['reason']}"
        raise ProblemError(409, "import_refused", detail, tables=tables)
    return {"tables": tables}


def _export(call: Call[AuditEnv], selection: bulk_export.Selection) -> Response:
    selection = selection._replace(separator=call.query["separator"])
    chunks = bulk_export.export(call.env, call.caller, selection)
    name = f"zole-{selection.table or 'tables'}"
    if selection.format == "ndjson":
        return download(chunks, NDJSON, f"{name}.ndjson")
    return download(chunks, "text/csv", f"{name}-{selection.format}.csv")
