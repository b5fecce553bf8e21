"""A table's chat as a topic, and which of its messages each caller is shown."""

from collections.abc import Sequence
from typing import NamedTuple

from zole.codec import Json
from zole_service.features.chat import store
from zole_service.features.chat.env import ChatEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import NOBODY, Caller
from zole_service.live.topics import Cursor, Message, Topic, Update
from zole_service.problems import not_found
from zole_service.redis import layout


class Chat(NamedTuple):
    table: Loaded
    last_seq: int


class ChatTopic(Topic[Chat]):
    """Messages expire and are erased, so any position will do, and none can diverge."""

    __slots__ = ("_env", "_id")

    def __init__(self, env: ChatEnv, table_id: TableId) -> None:
        if not layout.is_id(table_id):
            raise not_found("table")
        self._env, self._id = env, table_id
        self.channel, self.stream = store.channel(table_id), store.stream_key(table_id)

    def load(self) -> Chat:
        return Chat(self._env.tables.load(self._id), self._env.messages.last_seq(self._id))

    def head(self, latest: Chat) -> Cursor:
        return _cursor(latest.last_seq)

    def cursor(self, latest: Chat, after: int, head: str | None) -> Cursor:
        return _cursor(min(after, latest.last_seq))

    def read(self, latest: Chat, after: int, head: str | None, most: int) -> Update[Chat]:
        """All that follow, since a chat keeps no more than a reader takes at a time."""
        last = latest.last_seq
        messages = self._env.messages.read(self._id, after, last) if after < last else []
        return Update(latest, messages, self.head(latest), is_latest=True, is_final=False, made={})

    def viewer(self, latest: Chat, caller: Caller) -> Caller:
        is_public = not self._env.tables.require_watchable(
            latest.table, caller
        ).table.created.private
        return NOBODY if is_public and caller.player is None else caller

    def present(
        self, update: Update[Chat], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], None]:
        writers = list({message.player for message in update.records})
        blocked = self._env.blocks.among(viewer.player, writers) if viewer.player else set()
        return [each.as_json() for each in update.records if each.player not in blocked], None

    def page(self, update: Update[Chat], messages: Sequence[Message]) -> Json:
        return {"messages": messages, "next": update.end.seq, "chat": self._env.modes.of(self._id)}


def _cursor(seq: int) -> Cursor:
    return Cursor(seq, str(seq).encode().hex())  # As the hub reads the last entry's `h`.
