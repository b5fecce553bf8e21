"""An operator's look at a table with every hand open."""

from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole.sight import open_view
from zole_service.api.auth import Access
from zole_service.api.presenting import with_context
from zole_service.api.routing import Call, Routes
from zole_service.api.schemas.fields import about
from zole_service.api.schemas.views import OpenState
from zole_service.problems import ProblemError

routes = Routes(__name__, "Operator")


class StateQuery(Schema):
    at = fields.Integer(
        validate=validate.Range(1), metadata=about("An event's `seq`. Without it, the last.", 14)
    )


@routes.operation(
    "GET",
    "/v1/operator/tables/<table_id>/state",
    Access.OPERATOR,
    query=StateQuery(),
    answer=OpenState,
    errors={404: "event_not_found"},
)
def get_open_state(call: Call, table_id: str) -> Json:
    """Get the whole state after an event, with every hand open"""
    loaded = call.service.tables.load(table_id)
    if (seq := call.query.get("at", loaded.head.seq)) > loaded.head.seq:
        raise ProblemError(404, "event_not_found", f"The last event is {loaded.head.seq}.")
    if seq < loaded.head.seq:
        loaded = call.service.tables.load_at(table_id, seq)
    return with_context(call.service, loaded, open_view(loaded.table))
