"""What the hub needs of a stream or a long poll."""

from typing import Protocol

from zole_service.live.places import Place
from zole_service.live.updates import Cursor, Update


class Watcher(Protocol):
    table: str
    cursor: Cursor
    place: Place | None

    @property
    def player(self) -> str | None: ...

    @property
    def is_ready(self) -> bool:
        """Whether it can take an update. If not, it wakes its table when it can."""

    def take(self, update: Update) -> None:
        """Pass on the events after `cursor`, without waiting for the client."""

    def check_token(self) -> None:
        """Raise the problem with the caller's token, if it is no longer good."""

    def end(self, reason: Exception | None = None) -> None: ...
