"""Sending a player a notice."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.notices.extension_points import NOTICE_SENT
from zole_service.features.notices.kinds import Notice
from zole_service.features.notices.metrics import NOTICES
from zole_service.features.players.records import Players
from zole_service.hooks import Hooks
from zole_service.http.callers import PlayerId
from zole_service.live.feeds import Feed, Feeds
from zole_service.redis import layout

KEPT = 500
KEEP_MS = 7 * 24 * 3600 * 1000


def feed_of(player: PlayerId) -> Feed:
    return Feed(layout.key_of(player, "notices"), KEPT, KEEP_MS)


def type_of(kind: type[Notice]) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", kind.__name__).lower()


class Addressed(NamedTuple):
    """The arguments of `Notices.send`."""

    player: PlayerId
    notice: Notice
    key: str


class Notices:
    """Adds notices to players' feeds. Name it in a feature's `Env` to send them."""

    def __init__(self, feeds: Feeds, players: Players, hooks: Hooks) -> None:
        self.feeds, self._players, self._hooks = feeds, players, hooks

    def send(self, player: PlayerId, notice: Notice, key: str) -> None:
        """Send it once: a repeat with the same player, kind of notice and `key` does nothing.

        So `key` names the cause, as in `f"{commit.id} {seq}"`. An erased player is sent nothing.
        """
        self.send_all([Addressed(player, notice, key)])

    def send_all(self, notices: Sequence[Addressed]) -> None:
        if not notices:
            return
        known, now = self._players.names(each.player for each in notices), self.feeds.now()
        notices = [each for each in notices if known.get(each.player)]
        items = [
            (feed_of(player), f"{type_of(type(notice))} {key}", _encode(notice))
            for player, notice, key in notices
        ]
        for (_, _, body), is_new in zip(items, self.feeds.add_all(items, now), strict=True):
            if is_new:
                NOTICES.labels(body["type"]).inc()
        for tell in self._hooks.of(NOTICE_SENT):
            for player in {each.player for each in notices}:
                tell(player)


def _encode(notice: Notice) -> Json:
    body = {"type": type_of(type(notice)), **vars(notice)}
    body.pop("invite", None)
    if body.get("deadline") is not None:
        body["deadline"] = format_instant(body["deadline"])
    return body
