"""A feed as a topic, for streams and long polls."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from zole.codec import Json
from zole.instants import format_instant
from zole_service.http.callers import Caller
from zole_service.live.feeds import Feed, Feeds
from zole_service.live.topics import Cursor, Message, Topic, Update


def message_of(seq: int, body: Json) -> Json:
    return {"seq": seq, "at": format_instant(seq), **body}


class FeedHead(NamedTuple):
    """Where a feed ends. `subject` is whatever else a subclass loads once for all who watch."""

    cursor: Cursor
    subject: Any = None


class FeedTopic(Topic[FeedHead]):
    """A reader whose position the feed no longer holds is first sent the message `missed`."""

    __slots__ = ("_feed", "_feeds")
    reports_gaps = is_short = True

    def __init__(self, feeds: Feeds, feed: Feed) -> None:
        self._feeds, self._feed = feeds, feed
        self.channel = feed.key

    def load(self) -> FeedHead:
        return FeedHead(self._feeds.head(self._feed))

    def head(self, latest: FeedHead) -> Cursor:
        return latest.cursor

    def cursor(self, latest: FeedHead, after: int, head: str | None) -> Cursor:
        return latest.cursor if after == latest.cursor.seq else Cursor(after, "")

    def read(self, latest: FeedHead, after: int, head: str | None, most: int) -> Update[FeedHead]:
        items = self._feeds.read(self._feed, after, latest.cursor.seq, most)
        messages = [message_of(item.cursor.seq, item.body) for item in items if item.body]
        follows = items[0].previous if items else latest.cursor.seq
        if self.reports_gaps and after not in (0, follows):
            at = format_instant(self._feeds.now())
            messages.insert(0, {"seq": follows, "at": at, "type": "missed", "table": None})
        is_cut = len(items) == most and items[-1].cursor.seq < latest.cursor.seq
        end = items[-1].cursor if is_cut else latest.cursor
        return Update(latest, messages, end, not is_cut, False, {})

    def present(
        self, update: Update[FeedHead], viewer: Caller, with_view: bool
    ) -> tuple[Sequence[Message], None]:
        return update.records, None
