"""Notices and chat are in a player's download, and erased with them. Nothing rebuilds them."""

from zole.codec import Json
from zole_service.features.messages.chat import Messages
from zole_service.features.messages.notices import feed_of
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import KeyGroup, Stage
from zole_service.live.feed_topic import message_of
from zole_service.live.feeds import Feeds


@ERASE
def forget_notices(feeds: Feeds, player: PlayerId) -> None:
    feeds.delete(feed_of(player))


@OWN_DATA
def own_notices(feeds: Feeds, player: PlayerId) -> Json:
    return {"notices": [message_of(*item) for item in feeds.bodies(feed_of(player))]}


# After the messages, so that erasure finds every one that a restore brings back.
WHERE_PLAYERS_WROTE = KeyGroup(r"zole:chatted:.*", Stage.PEOPLE)


@ERASE
def forget_messages(messages: Messages, player: PlayerId) -> None:
    messages.erase(player)


@OWN_DATA
def own_messages(messages: Messages, player: PlayerId) -> Json:
    written = messages.written_by(player)
    return {"messages": [message.as_json() | {"table": table} for table, message in written]}
