"""The register's entries as a topic, for long polls and streams."""

from collections.abc import Sequence

from zole.codec import Json
from zole_service.features.register import keys
from zole_service.features.register.feed import START, index_at, read_page
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.register import Register
from zole_service.http.callers import Caller
from zole_service.live.topics import Cursor, Message, Topic, Update


class RegisterTopic(Topic[RegisterHead]):
    """A cursor's `hash` is the salt of its entry."""

    __slots__ = ("_register",)

    def __init__(self, register: Register) -> None:
        self._register, self.channel, self.stream = register, keys.CHANNEL, keys.ENTRIES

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
