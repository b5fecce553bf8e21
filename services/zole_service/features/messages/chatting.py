"""Who may say what at a table, and which of its messages each reader is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from zole.codec import Json
from zole.errors import NotAllowedError
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.messages.chat import Message, Messages, feed_of
from zole_service.features.players.accounts import refuse_if_muted
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.features.tables.chat_modes import ChatModes
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Tables
from zole_service.http.callers import NOBODY, Caller, invalid_token, while_suspended
from zole_service.live import topics
from zole_service.live.feed_topic import FeedHead, FeedTopic
from zole_service.live.subscription import Live
from zole_service.live.topics import Update
from zole_service.problems import ProblemError, not_found
from zole_service.redis import layout


@dataclass(frozen=True)
class ChatEnv:
    messages: Messages
    modes: ChatModes
    tables: Tables
    players: Players
    blocks: Blocks
    live: Live


def send(
    env: ChatEnv,
    caller: Caller,
    table_id: TableId,
    text: str | None,
    phrase: str | None,
    key: IdempotencyKey | None,
) -> Message:
    """Store a message. A retry of an accepted request is not checked again."""
    loaded, player = env.tables.load(table_id), caller.player_id
    message = Message(player, text, phrase, loaded.now)
    if earlier := env.messages.accepted(table_id, key):
        return earlier
    if loaded.require_visible(caller).table.seat_of(player) is None:
        raise NotAllowedError("not_seated", "Only a table's own players can write to it.")
    if caller.suspended:
        raise while_suspended("chat")
    refuse_if_muted(env.players, player, loaded.now)
    if (mode := env.modes.of(table_id)) == "off":
        raise ProblemError(409, "chat_off", "Chat is turned off at this table.")
    if mode == "phrases" and text is not None:
        raise ProblemError(409, "phrases_only", "This table allows no `text`. Send a `phrase`.")
    stored = env.messages.add(table_id, message, key)
    if env.players.get(player) is None:  # They were erased while this request was under way.
        env.messages.erase(player)
        raise invalid_token()
    return stored


class ChatTopic(FeedTopic):
    """Its `subject` is the table. Messages expire and are erased, so a gap is no news."""

    __slots__ = ("_env", "_id")
    reports_gaps = False

    def __init__(self, env: ChatEnv, table_id: TableId) -> None:
        if not layout.is_id(table_id):
            raise not_found("table")
        super().__init__(env.messages.feeds, feed_of(table_id))
        self._env, self._id = env, table_id

    def load(self) -> FeedHead:
        return super().load()._replace(subject=self._env.tables.load(self._id))

    def viewer(self, latest: FeedHead, caller: Caller) -> Caller:
        table = self._env.tables.require_watchable(latest.subject, caller).table
        return NOBODY if caller.player is None and not table.created.private else caller

    def present(
        self, update: Update[FeedHead], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], None]:
        messages = [Message.from_feed(item["seq"], item) for item in update.records]
        writers = list({message.player for message in messages})
        blocked = self._env.blocks.among(viewer.player, writers) if viewer.player else set()
        return [each.as_json() for each in messages if each.player not in blocked], None

    def page(self, update: Update[FeedHead], messages: Sequence[topics.Message]) -> Json:
        return {"messages": messages, "next": update.end.seq, "chat": self._env.modes.of(self._id)}
