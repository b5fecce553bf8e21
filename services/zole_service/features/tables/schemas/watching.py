"""A page of a table's events."""

from marshmallow import fields

from zole_service.features.tables.schemas.events import ANY_EVENT
from zole_service.features.tables.schemas.views import View
from zole_service.http.fields import EXAMPLE_HASH, Answer, about, always


class EventPage(Answer):
    events = fields.List(fields.Raw(metadata={"allOf": [ANY_EVENT]}), required=True)
    next = always(fields.Integer, "The `after` to send next.", 14)
    head = always(fields.String, "The `head` to send next.", EXAMPLE_HASH)
    closed = always(fields.Boolean, "The table has closed, and no event follows these.", False)
    view = fields.Nested(
        View, metadata=about("With `view=true`, unless more events follow at once.")
    )
