"""The schema of every event type, derived from the engine's own, and of a page of events."""

from inspect import cleandoc
from typing import Any

from marshmallow import fields

from zole.codec import EVENT_TYPES, Json, field_types
from zole.events import Event
from zole.sight import SHOWN_TO_OWNER
from zole.terms import Actor
from zole_service.features.tables.schemas.views import View
from zole_service.http.fields import EXAMPLE_HASH, Answer, about, always
from zole_service.http.openapi.typed_schemas import describe, record, reference, register_union

ANY_EVENT = reference("AnyEvent")

_ENVELOPE = {
    "seq": {"type": "integer", "description": "Counts from 1, with no gap."},
    "type": {"type": "string"},
    "at": {"type": "string", "format": "date-time"},
    "by": reference("EventActor"),
    "data": reference("UnknownEventData"),
    "hash": {"type": "string", "description": "The table's `head` after this event."},
}
_VIEW = {"view": reference("View") | {"description": "Only in a stream with `view=true`."}}


def register_events(spec: Any) -> None:
    records: Json = {"UnknownEventData": {"type": "object", "additionalProperties": True}}

    def schema(name: str, kind: type[Event]) -> Json:
        own = {"type": {"type": "string", "const": name}, "data": _data(kind, records)}
        return record(_ENVELOPE | own, _VIEW) | {"description": cleandoc(kind.__doc__ or "")}

    known = {f"{kind.__name__}Event": schema(name, kind) for name, kind in EVENT_TYPES.items()}
    if_unknown = "An event of a later release. Ignore it, and fetch the view."
    register_union(spec, "Event", known, record(_ENVELOPE, _VIEW) | {"description": if_unknown})
    describe(Actor, records)
    for name, each in records.items():
        spec.components.schema(name, each)


def _data(kind: type[Event], records: dict[str, Json]) -> Json:
    public = {name: hint for name, hint in field_types(kind).items() if name not in kind.sealed}
    if own := SHOWN_TO_OWNER.get(kind):
        public[own] = tuple[str, ...] | None
    return record({name: describe(hint, records) for name, hint in public.items()})


class EventPage(Answer):
    events = fields.List(fields.Raw(metadata={"allOf": [ANY_EVENT]}), required=True)
    next = always(fields.Integer, "The `after` to send next.", 14)
    head = always(fields.String, "The `head` to send next.", EXAMPLE_HASH)
    closed = always(fields.Boolean, "The table has closed, and no event follows these.", False)
    view = fields.Nested(
        View, metadata=about("With `view=true`, unless more events follow at once.")
    )
