"""A table's `chat` option. Like chat itself, it is kept outside the table's history."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, cast

from zole_service.features.tables.ids import TableId
from zole_service.redis import layout
from zole_service.redis.protocol import Client

ChatMode: TypeAlias = Literal["phrases", "text", "off"]
# Free talk would let the defenders signal to each other.
DEFAULT_MODE: ChatMode = "phrases"


class ChatModes:
    """Only a table whose mode is not the default has a key."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def set(self, table: TableId, mode: ChatMode) -> None:
        if mode != DEFAULT_MODE:
            self._client.set(_key(table), mode)

    def of(self, table: TableId) -> ChatMode:
        return _mode(self._client.get(_key(table)))

    def of_each(self, tables: Sequence[TableId]) -> list[ChatMode]:
        return list(
            map(_mode, self._client.execute_many([("GET", _key(table)) for table in tables]))
        )


def _mode(stored: bytes | None) -> ChatMode:
    return cast(ChatMode, stored.decode()) if stored else DEFAULT_MODE


def _key(table: TableId) -> str:
    return layout.key_of(table, "chat-mode")
