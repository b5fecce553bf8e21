"""An operator's look at a table with every hand open."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from zole.codec import Json
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.looks import look_at
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.views import OpenState
from zole_service.features.tables.view_types import TableView
from zole_service.http.callers import Access
from zole_service.http.fields import QueryTime, about
from zole_service.http.routing import Call, Routes
from zole_service.text.times import last_instant

routes = Routes(__name__, "Operator", AuditEnv)


class StateQuery(Schema):
    at = fields.Integer(
        validate=validate.Range(1), metadata=about("An event's `seq`. Without it, the last.", 14)
    )
    time = QueryTime(
        last_instant, metadata=about("Instead of `at`: the last event at or before this time.")
    )
    seat = fields.Integer(
        data_key="as",
        validate=validate.Range(0, 4),
        metadata=about("Show only what this seat could see.", 0),
    )

    @validates_schema
    def _has_not_both(self, query: Json, **_: Any) -> None:
        if "at" in query and "time" in query:
            raise ValidationError("Give `at` or `time`, not both.")


@routes.operation(
    "GET",
    "/v1/operator/tables/<table_id>/state",
    Access.OPERATOR,
    scope=("read", "hands"),
    query=StateQuery(),
    answer=OpenState,
    errors={
        404: "event_not_found",
        422: "unknown_seat",
        503: "operator_log_busy archive_unavailable",
    },
)
def get_open_state(call: Call[AuditEnv], table_id: TableId) -> TableView:
    """Get the whole state after an event, with every hand open

    A look at the deal in hand goes into the operator log before it is answered.
    """
    seq, time, seat = map(call.query.get, ("at", "time", "seat"))
    shown, view = look_at(call.env, call.caller, table_id, seq=seq, time=time, seat=seat)
    return call.env.views.with_context(shown, view)
