"""The operator's feed: by the page, by long poll, or as a stream."""

from collections.abc import Sequence

from flask import Response

from zole.codec import Json
from zole_service.features.register import keys
from zole_service.features.register.env import RegisterEnv
from zole_service.features.register.feed import START, index_at, read_page
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.register import Register
from zole_service.features.register.schemas import FeedPage, FeedQuery, FeedStreamQuery
from zole_service.http.callers import Access, Caller
from zole_service.http.routing import Call, Routes
from zole_service.live.poll import poll_events
from zole_service.live.schemas import LAST_EVENT_ID, messages_of
from zole_service.live.stream import open_stream
from zole_service.live.topics import Cursor, Message, Topic, Update

routes = Routes(__name__, "Operator", RegisterEnv)

_CURSOR_ERRORS = "cursor_beyond_break cursor_beyond_end"


class RegisterTopic(Topic[RegisterHead]):
    """A cursor's `hash` is the salt of its entry."""

    __slots__ = ("_register",)

    def __init__(self, register: Register) -> None:
        self._register, self.channel = register, keys.ENTRIES

    def load(self) -> RegisterHead:
        return self._register.head()

    def head(self, latest: RegisterHead) -> Cursor:
        return Cursor(latest.cursor_at(latest.size - 1), latest.salt)

    def read(
        self, latest: RegisterHead, after: int, head: str | None, most: int
    ) -> Update[RegisterHead]:
        entries, last = read_page(self._register, latest, after, most)
        end = Cursor(last, entries[-1]["salt"]) if entries else self.head(latest)
        return Update(latest, entries, end, end == self.head(latest), is_final=False, made={})

    def cursor(self, latest: RegisterHead, after: int, head: str | None) -> Cursor:
        index = index_at(latest, after)
        return Cursor(after, "" if index == START else self._register.store.entry(index)["salt"])

    def viewer(self, latest: RegisterHead, caller: Caller) -> Caller:
        return caller  # Never NOBODY, so that a revoked token is noticed before each update.

    def present(
        self, update: Update[RegisterHead], viewer: Caller, with_view: bool
    ) -> tuple[Sequence[Message], None]:
        return update.records, None

    def message_id(self, update: Update[RegisterHead], message: Message) -> int:
        return update.latest.cursor_at(message["index"])

    def page(self, update: Update[RegisterHead], messages: Sequence[Message]) -> Json:
        return {"entries": messages, "next": update.end.seq}


@routes.operation(
    "GET",
    "/v1/operator/feed",
    Access.OPERATOR,
    scope="read",
    query=FeedQuery(),
    answer=FeedPage,
    errors={409: _CURSOR_ERRORS, 503: "register_damaged archive_unavailable"},
)
def read_feed(call: Call[RegisterEnv]) -> Json:
    """Read the register's entries

    At most 1,000 a page. With `wait`, the answer comes as soon as there is one.
    """
    return poll_events(call.env.live, call, RegisterTopic(call.env.register))


@routes.operation(
    "GET",
    "/v1/operator/feed/stream",
    Access.OPERATOR,
    scope="read",
    query=FeedStreamQuery(),
    answer=messages_of("RegisterEntry"),
    media_type="text/event-stream",
    errors={409: _CURSOR_ERRORS, 503: "server_full register_damaged archive_unavailable"},
    doc={"parameters": [{"in": "query", "schema": FeedStreamQuery}, LAST_EVENT_ID]},
)
def stream_feed(call: Call[RegisterEnv]) -> Response:
    """Stream the register's entries

    Server-sent events, each once and in order. If it ends, open it again from the last `id`.
    """
    return open_stream(call.env.live, call, RegisterTopic(call.env.register))
