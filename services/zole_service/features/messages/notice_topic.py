"""A player's notices as a topic."""

from collections.abc import Sequence

from zole.codec import Json
from zole_service.features.messages.notices import Notices, feed_of
from zole_service.features.messages.turns import TurnNotices
from zole_service.features.tables.views import Views
from zole_service.http.callers import Caller, PlayerId
from zole_service.live.feed_topic import FeedHead, FeedTopic
from zole_service.live.topics import Message, Update


class NoticesTopic(FeedTopic):
    """A stream gives `turns`, to subscribe to the tables that start while it is open."""

    __slots__ = ("_notices", "_player", "_turns", "_views")

    def __init__(
        self, notices: Notices, views: Views, player: PlayerId, turns: TurnNotices | None = None
    ) -> None:
        super().__init__(notices.feeds, feed_of(player))
        self._notices, self._views, self._player = notices, views, player
        self._turns = turns

    def viewer(self, latest: FeedHead, caller: Caller) -> Caller:
        return caller

    def present(
        self, update: Update[FeedHead], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], None]:
        shown = self._notices.shown_to(self._player, update.records)
        if self._turns and (new := {n["table"] for n in shown if n["type"] == "table_started"}):
            self._turns.subscribe(self._player, new)
        return [self._with_invite(notice) for notice in shown], None

    def page(self, update: Update[FeedHead], messages: Sequence[Message]) -> Json:
        return {"notices": messages, "next": update.end.seq}

    def _with_invite(self, notice: Json) -> Json:
        if notice["type"] != "invited":
            return notice
        return notice | {"invite": self._views.invite_code(notice["table"])}
