"""The queries of streams and long polls, and the tickets that open streams."""

from typing import Any

from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole_service.http.fields import Answer, about, always, time
from zole_service.http.openapi.typed_schemas import record, reference
from zole_service.live.poll import LONGEST_WAIT_SECONDS

LAST_EVENT_ID = {
    "in": "header",
    "name": "Last-Event-ID",
    "description": "The last `seq` that you have. It overrides `after`.",
    "schema": {"type": "string", "pattern": "^[0-9]{0,18}$"},
}


_IN_A_HISTORY = "The last `seq` that you have, or a view's `version`. 0 if left out."
_IN_A_FEED = "The last `seq` that you have, or a page's `next`. 0 for all that is kept."


def _after(description: str = _IN_A_HISTORY, **options: Any) -> Any:
    return fields.Integer(validate=validate.Range(0), metadata=about(description, 0), **options)


def _ticket() -> Any:
    return fields.String(metadata=about("In place of the Authorization header."))


def wait_seconds() -> Any:
    told = f"Seconds to wait if there is no event yet. More counts as {LONGEST_WAIT_SECONDS}."
    return fields.Float(load_default=0, validate=validate.Range(0), metadata=about(told, 0))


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
    wait = wait_seconds()


class StreamQuery(_Position):
    after = _after()
    ticket = _ticket()


class Ticket(Answer):
    ticket = always(
        fields.String, "For the stream's `ticket`.", "zt_5b2d4068a1c37f3a9c1e5b2d4068a1c37f3a9c1e"
    )
    expires_at = time("It opens no stream after this. One that is open stays open.")


class FeedQuery(Schema):
    after = _after(_IN_A_FEED, load_default=0)
    wait = wait_seconds()


class FeedStreamQuery(Schema):
    after = _after(_IN_A_FEED)
    ticket = _ticket()


def messages_of(name: str) -> Json:
    """The schema of a stream of server-sent events, each of which carries the schema so named."""
    data = {"type": "string", "contentMediaType": "application/json"}
    return {
        "description": "Each message is named `message`, and its `id` is the position to resume "
        "from. Tools take this schema for a message's data, the message, or the whole text.",
        "anyOf": [
            reference(name),
            record({"data": data | {"contentSchema": reference(name)}}),
            {"type": "string"},
        ],
        "examples": ['id: 14\nevent: message\ndata: {"seq":14}\n\n'],
    }


def stream_of(
    message: str, query: Schema, errors: dict[int, str] | None = None, **doc: Any
) -> Json:
    """The options of `Routes.operation` for a stream whose messages have the schema so named."""
    own = {401: "invalid_ticket", 429: "too_many_streams", 503: "server_full"}
    return {
        "query": query,
        "answer": messages_of(message),
        "media_type": "text/event-stream",
        "errors": own | (errors or {}),
        "doc": {"parameters": [{"in": "query", "schema": type(query)}, LAST_EVENT_ID], **doc},
    }
