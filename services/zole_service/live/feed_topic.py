"""A feed as a topic, for streams and long polls."""

from collections.abc import Sequence

from zole.codec import Json
from zole.instants import format_instant
from zole_service.http.callers import Caller
from zole_service.live.feeds import Feed, Feeds
from zole_service.live.topics import Cursor, Message, Topic, Update


def message_of(seq: int, body: Json) -> Json:
    return {"seq": seq, "at": format_instant(seq), **body}


class FeedTopic(Topic[Cursor]):
    """A reader whose position the feed no longer holds is first sent the message `missed`."""

    __slots__ = ("_feed", "_feeds")

    def __init__(self, feeds: Feeds, feed: Feed) -> None:
        self._feeds, self._feed = feeds, feed
        self.channel = self.stream = feed.key

    def load(self) -> Cursor:
        return self._feeds.head(self._feed)

    def head(self, latest: Cursor) -> Cursor:
        return latest

    def cursor(self, latest: Cursor, after: int, head: str | None) -> Cursor:
        return latest if after == latest.seq else Cursor(after, "")

    def read(self, latest: Cursor, after: int, head: str | None, most: int) -> Update[Cursor]:
        items = self._feeds.read(self._feed, after, latest.seq, most)
        messages = [message_of(item.cursor.seq, item.body) for item in items if item.body]
        follows = items[0].previous if items else latest.seq
        if after not in (0, follows):
            at = format_instant(self._feeds.now())
            messages.insert(0, {"seq": follows, "at": at, "type": "missed", "table": None})
        end = items[-1].cursor if len(items) == most else latest
        return Update(latest, messages, end, end == latest, False, {})

    def present(
        self, update: Update[Cursor], viewer: Caller, with_view: bool
    ) -> tuple[Sequence[Message], None]:
        return update.records, None
