"""What the hub needs of a stream or a long poll."""

from typing import Any, Protocol

from zole_service.http.authentication import Recognise
from zole_service.live.slots import StreamSlot
from zole_service.live.topics import Cursor, Topic, Update


class Watcher(Protocol):
    topic: Topic[Any]
    cursor: Cursor
    slot: StreamSlot | None
    authorization: str | None

    @property
    def player(self) -> str | None: ...

    @property
    def is_ready(self) -> bool:
        """Whether it can take an update. If not, it wakes its topic when it can."""

    def take(self, update: Update[Any], recognise: Recognise) -> None:
        """Pass on the events after `cursor`, without waiting for the client."""

    def check_token(self, recognise: Recognise) -> None:
        """Raise the problem with the caller's token, if it is no longer good."""

    def end(self, reason: Exception | None = None) -> None: ...
