"""Chat messages, the phrases that clients translate, and a page of notices."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from zole.codec import Json
from zole_service.features.tables.chat_modes import ChatMode
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    VisibleText,
    about,
    always,
    list_of,
    one_of,
    open_enum,
    time,
)
from zole_service.live.schemas import EventsQuery, StreamQuery

LONGEST_TEXT = 300
# None says anything about cards, or answers a question.
PHRASES = (
    "good_luck", "hello", "well_played", "thanks", "sorry", "oops", "one_moment", "your_turn",
    "good_game", "play_again", "goodbye",
)  # fmt: skip
ANY_NOTICE = {"$ref": "#/components/schemas/AnyNotice"}


class NewMessage(Schema):
    """One of `phrase` and `text`."""

    phrase = one_of(PHRASES, "A fixed phrase, which clients translate.", allow_none=True)
    text = VisibleText(
        LONGEST_TEXT,
        allow_none=True,
        metadata=about("In place of `phrase`, where the table's `chat` is `text`. One line."),
    )

    @validates_schema
    def _has_one_of_them(self, body: Json, **_: Any) -> None:
        if (body.get("phrase") is None) == (body.get("text") is None):
            raise ValidationError("Send either `phrase` or `text`.")


class ChatMessage(Answer):
    seq = always(fields.Integer, "It grows with each message at a table, with gaps.", 1799172002120)
    player = always(fields.String, "Who wrote it.", EXAMPLE_ID)
    text = always(fields.String, "Null for a phrase. Show it as text.", null=True)
    phrase = open_enum(PHRASES, "Null for a text.", null=True)
    at = time("When it was sent.")


class OwnMessage(ChatMessage):
    table = always(fields.String, "Where you wrote it.", EXAMPLE_ID)


class MessagePage(Answer):
    messages = list_of(ChatMessage, "Oldest first.")
    next = always(fields.Integer, "The `after` to send next.", 1799172002120)
    chat = open_enum(ChatMode, "What this table's players may say.")


class MessagesQuery(EventsQuery):
    class Meta:
        exclude = ("head", "view")


class MessageStreamQuery(StreamQuery):
    class Meta:
        exclude = ("head", "view")


class NoticePage(Answer):
    notices = fields.List(fields.Raw(metadata={"allOf": [ANY_NOTICE]}), required=True)
    next = always(fields.Integer, "The `after` to send next.", 1799172002120)
