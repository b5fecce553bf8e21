"""Who may read a table's chat, and which of its messages each caller is shown."""

from collections.abc import Sequence

from zole.codec import Json
from zole_service.features.messages import chat as store
from zole_service.features.messages.env import ChatEnv
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import NOBODY, Caller
from zole_service.live.feed_topic import FeedHead, FeedTopic
from zole_service.live.topics import Message, Update
from zole_service.problems import not_found
from zole_service.redis import layout


class ChatTopic(FeedTopic):
    """Its `subject` is the table. Messages expire and are erased, so a gap is no news."""

    __slots__ = ("_env", "_id")
    reports_gaps = False

    def __init__(self, env: ChatEnv, table_id: TableId) -> None:
        if not layout.is_id(table_id):
            raise not_found("table")
        super().__init__(env.messages.feeds, store.feed_of(table_id))
        self._env, self._id = env, table_id

    def load(self) -> FeedHead:
        return super().load()._replace(subject=self._env.tables.load(self._id))

    def viewer(self, latest: FeedHead, caller: Caller) -> Caller:
        table = self._env.tables.require_watchable(latest.subject, caller).table
        return NOBODY if caller.player is None and not table.created.private else caller

    def present(
        self, update: Update[FeedHead], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], None]:
        messages = [store.Message.from_feed(item["seq"], item) for item in update.records]
        writers = list({message.player for message in messages})
        blocked = self._env.blocks.among(viewer.player, writers) if viewer.player else set()
        return [each.as_json() for each in messages if each.player not in blocked], None

    def page(self, update: Update[FeedHead], messages: Sequence[Message]) -> Json:
        return {"messages": messages, "next": update.end.seq, "chat": self._env.modes.of(self._id)}
