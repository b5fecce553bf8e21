"""Reading a table's events."""

from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole_service.api.auth import Access
from zole_service.api.presenting import load_visible, present_event
from zole_service.api.routing import Call, Routes
from zole_service.api.schemas.events import ANY_EVENT
from zole_service.api.schemas.fields import Answer, about, always
from zole_service.problems import history_diverged

routes = Routes(__name__, "Play")

_PAGE = 1_000


class EventsQuery(Schema):
    after = fields.Integer(
        load_default=0, validate=validate.Range(0), metadata=about("The last `seq` you have.", 0)
    )


class EventPage(Answer):
    events = fields.List(fields.Raw(metadata={"allOf": [ANY_EVENT]}), required=True)
    next = always(fields.Integer, "The `after` to send next.", 14)


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/events",
    Access.VIEWER,
    query=EventsQuery(),
    answer=EventPage,
    errors={409: "history_diverged"},
)
def list_events(call: Call, table_id: str) -> Json:
    """List events, as you may see them"""
    loaded, after = load_visible(call.service, table_id, call.caller), call.query["after"]
    if after > loaded.head.seq:
        raise history_diverged()
    seat, until = loaded.table.seat_of(call.caller.player), min(loaded.head.seq, after + _PAGE)
    records = call.service.streams.records(table_id, until, after)
    return {"events": [present_event(record, seat) for record in records], "next": until}
