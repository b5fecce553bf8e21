"""Asking for events, and the pages and tickets that come back."""

from typing import Any

from marshmallow import Schema, fields, validate

from zole_service.features.tables.schemas.events import ANY_EVENT
from zole_service.features.tables.schemas.views import View
from zole_service.http.fields import EXAMPLE_HASH, Answer, about, always, time
from zole_service.live.poll import LONGEST_WAIT_SECONDS


def _after(**options: Any) -> Any:
    metadata = about("The last `seq` that you have, or a view's `version`. 0 if left out.", 0)
    return fields.Integer(validate=validate.Range(0), metadata=metadata, **options)


class _Position(Schema):
    head = fields.String(
        validate=validate.Regexp(r"^[0-9a-f]{64}$", error="Must be 64 lower-case hex digits."),
        metadata=about("That event's `hash`, or that view's `head`, to detect a lost tail."),
    )
    view = fields.Boolean(
        load_default=False, metadata=about("Whether to send your view with each update.", True)
    )


class EventsQuery(_Position):
    after = _after(load_default=0)
    wait = fields.Float(
        load_default=0,
        validate=validate.Range(0),
        metadata=about(
            f"Seconds to wait if there is no event yet. More counts as {LONGEST_WAIT_SECONDS}.", 0
        ),
    )


class StreamQuery(_Position):
    after = _after()
    ticket = fields.String(metadata=about("In place of the Authorization header."))


class EventPage(Answer):
    events = fields.List(fields.Raw(metadata={"allOf": [ANY_EVENT]}), required=True)
    next = always(fields.Integer, "The `after` to send next.", 14)
    head = always(fields.String, "The `head` to send next.", EXAMPLE_HASH)
    closed = always(fields.Boolean, "The table has closed, and no event follows these.", False)
    view = fields.Nested(
        View, metadata=about("With `view=true`, unless more events follow at once.")
    )


class Ticket(Answer):
    ticket = always(
        fields.String, "For the stream's `ticket`.", "zt_5b2d4068a1c37f3a9c1e5b2d4068a1c37f3a9c1e"
    )
    expires_at = time("It opens no stream after this. One that is open stays open.")
