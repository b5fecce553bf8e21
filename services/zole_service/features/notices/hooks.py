"""Notices are erased with their player, and are in their download. Nothing rebuilds them."""

from zole.codec import Json
from zole_service.features.notices.sending import feed_of
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.http.callers import PlayerId
from zole_service.live.feed_topic import message_of
from zole_service.live.feeds import Feeds


@ERASE
def forget_notices(feeds: Feeds, player: PlayerId) -> None:
    feeds.delete(feed_of(player))


@OWN_DATA
def own_notices(feeds: Feeds, player: PlayerId) -> Json:
    return {"notices": [message_of(*item) for item in feeds.bodies(feed_of(player))]}
