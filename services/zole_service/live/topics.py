"""Topics: the things that can be watched, such as a table's events."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from zole.codec import Json
from zole_service.eventstore.repository import Current, Repository
from zole_service.http.callers import Caller
from zole_service.problems import ProblemError, not_found
from zole_service.redis import layout

Message: TypeAlias = Mapping[str, Any]
T = TypeVar("T")
L = TypeVar("L", bound=Current[Any])


class Cursor(NamedTuple):
    """The last event that a reader has. After a failover its number alone can mean another."""

    seq: int
    hash: str


class Update(NamedTuple, Generic[T]):
    """The records up to `end`. Readers who share it keep what they make of it in `made`."""

    latest: T
    records: list[Any]
    end: Cursor
    is_latest: bool
    is_final: bool
    made: dict[Any, Any]


class Topic(ABC, Generic[T]):
    """One sequence of records. `T` is whatever `load` reads once for all who watch.

    `channel` is the key of its Redis stream, and news is announced under that name too. In case an
    announcement is lost, the field `h` of the last entry is compared with cursors now and then.
    """

    __slots__ = ("channel",)
    channel: str
    is_short = False  # Whether it keeps so few records that reading them need not be paced.

    @abstractmethod
    def load(self) -> T: ...

    def announced(self, announcement: bytes) -> T | None:
        """What `load` would have given at that announcement, if that takes no round trip."""
        return None

    @abstractmethod
    def head(self, latest: T) -> Cursor: ...

    @abstractmethod
    def read(self, latest: T, after: int, head: str | None, most: int) -> Update[T]:
        """The records after `after`. It raises unless that one is there, with any `head` given."""

    @abstractmethod
    def cursor(self, latest: T, after: int, head: str | None) -> Cursor: ...

    @abstractmethod
    def viewer(self, latest: T, caller: Caller) -> Caller:
        """Whom to present it to: NOBODY for all who see it alike. It raises to refuse."""

    @abstractmethod
    def present(
        self, update: Update[T], viewer: Caller, with_view: bool
    ) -> tuple[Sequence[Message], Message | None]:
        """The records as messages, each with its `seq`, and any view that goes with them."""

    def is_alike_for_all(self, update: Update[T]) -> bool:
        """Whether each viewer would get the records just as NOBODY does."""
        return False

    def message_id(self, update: Update[T], message: Message) -> int:
        """What a stream's client sends back as `Last-Event-ID`, to go on after this message."""
        return int(message["seq"])

    def page(self, update: Update[T], messages: Sequence[Message]) -> Json:
        end = update.end
        return {"events": messages, "next": end.seq, "head": end.hash, "closed": update.is_final}

    def is_over(self, latest: T) -> bool:
        return False

    def goes_first(self, latest: T, player: str | None) -> bool:
        return False


class News:
    """That a topic may have changed. The watchers who are told share one reading of it."""

    __slots__ = ("_announcement", "_latest", "is_from_announcement", "lock", "updates")

    def __init__(self, latest: Any = None, announcement: bytes = b"") -> None:
        self._latest, self._announcement = latest, announcement
        self.is_from_announcement = False
        self.lock = threading.Lock()
        self.updates: dict[Cursor, Update[Any]] = {}  # By where they start.

    def latest(self, topic: Topic[T]) -> T:
        if self._latest is None:
            with self.lock:
                if self._latest is None:
                    announced = topic.announced(self._announcement)
                    self.is_from_announcement = announced is not None
                    self._latest = topic.load() if announced is None else announced
        latest: T = self._latest
        return latest


class HistoryTopic(Topic[L]):
    """The events of one aggregate. Its records are the envelope's."""

    __slots__ = ("id", "repository")

    def __init__(self, repository: Repository[Any, L], id: str) -> None:
        if not layout.is_id(id):
            raise not_found(repository.kind)
        self.repository, self.id = repository, id
        self.channel = repository.streams.keys.stream(id)

    def load(self) -> L:
        return self.repository.load(self.id)

    def announced(self, announcement: bytes) -> L | None:
        return self.repository.announced(self.id, announcement)

    def head(self, latest: L) -> Cursor:
        return Cursor(latest.head.seq, latest.head.hash)

    def read(self, latest: L, after: int, head: str | None, most: int) -> Update[L]:
        until = min(latest.head.seq, after + most)
        records = None
        if head is not None and until == latest.head.seq:
            records = self.repository.records_since(latest, after, head)
        if records is None:
            records = list(self.repository.streams.records(self.id, until, after))
        before = records[0].chained["prev"] if records else latest.head.hash
        if after > latest.head.seq or head not in (None, before):
            detail = "Your position is not in this history. Fetch the view, and go on from it."
            raise ProblemError(409, "history_diverged", detail)
        end = Cursor(until, records[-1].hash) if records else self.head(latest)
        is_latest = end.seq == latest.head.seq
        return Update(latest, records, end, is_latest, is_latest and self.is_over(latest), {})

    def cursor(self, latest: L, after: int, head: str | None) -> Cursor:
        records = self.read(latest, after, head, 1).records
        return Cursor(after, records[0].chained["prev"]) if records else self.head(latest)
