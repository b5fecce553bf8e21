"""Writing to a table's chat, and reading it: by the page, by long poll, or as a stream."""

from flask import Response

from zole.codec import Json
from zole_service.features.messages import schemas
from zole_service.features.messages.chatting import ChatEnv, ChatTopic, send
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import stream_of
from zole_service.live.stream import open_stream
from zole_service.live.tickets import accept_tickets

routes = Routes(__name__, "Chat", ChatEnv)

_PATH = "/v1/tables/<table_id>/messages"


@routes.operation(
    "POST",
    _PATH,
    Access.PLAYER,
    body=schemas.NewMessage(),
    answer=schemas.ChatMessage,
    status=201,
    idempotent=True,
    quota=Quota("chat messages", "messages_per_minute", 60),
    errors={403: "not_seated player_suspended player_muted", 409: "chat_off phrases_only"},
)
def send_message(call: Call[ChatEnv], table_id: TableId) -> Json:
    """Say something at a table

    For its own players, before, during and after play.
    """
    text, phrase = call.body.get("text"), call.body.get("phrase")
    return send(call.env, call.caller, table_id, text, phrase, call.key).as_json()


@routes.operation(
    "GET",
    _PATH,
    Access.VIEWER,
    query=schemas.MessagesQuery(),
    answer=schemas.MessagePage,
    costly=True,
    errors={429: "too_many_streams"},
)
def list_messages(call: Call[ChatEnv], table_id: TableId) -> Json:
    """List a table's messages

    The latest 200, less those of players whom you have blocked. With `wait`, the answer comes as
    soon as there is one.
    """
    return poll_events(call.env.live, call, ChatTopic(call.env, table_id))


@routes.operation(
    "GET",
    f"{_PATH}/stream",
    Access.VIEWER,
    **stream_of("ChatMessage", schemas.MessageStreamQuery()),
)
def stream_messages(call: Call[ChatEnv], table_id: TableId) -> Response:
    """Stream a table's messages

    Server-sent events. It stays open after the table has closed. The table's tickets open it too.
    """
    return open_stream(call.env.live, call, ChatTopic(call.env, table_id))


accept_tickets(routes, "stream_messages")
