"""Sending a player a notice, and how their feed stores it."""

import re
import struct
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import orjson
from prometheus_client import Counter

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.messages.notice_types import Invited, Notice, YourTurn
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.hooks import Hook, Hooks
from zole_service.http.callers import PlayerId
from zole_service.live.feeds import Feed, Feeds
from zole_service.metrics import REGISTRY
from zole_service.redis import layout

# The player's feed may have grown. It is also called when a notice is sent again.
NOTICE_SENT: Hook[[PlayerId], None] = Hook()
NOTICES = Counter("zole_notices", "Notices sent to players.", ["type"], registry=REGISTRY)
KEPT = 500
KEEP_MS = 7 * 24 * 3600 * 1000
# The mark, the table, the seat, the turn's number, and the deadline or 0.
_YOUR_TURN, _MARK = struct.Struct(">c10sBIQ"), b"T"


def feed_of(player: PlayerId) -> Feed:
    return Feed(layout.key_of(player, "notices"), KEPT, KEEP_MS, unpack)


class Addressed(NamedTuple):
    """The arguments of `Notices.send`."""

    player: PlayerId
    notice: Notice
    key: str


class Notices:
    """Adds notices to players' feeds. Name it in a feature's `Env` to send them."""

    def __init__(self, feeds: Feeds, players: Players, blocks: Blocks, hooks: Hooks) -> None:
        self.feeds, self._players, self._blocks, self._hooks = feeds, players, blocks, hooks

    def shown_to(self, player: PlayerId, notices: Sequence[Json]) -> list[Json]:
        """Leave out what a blocked player caused, and invitations from those who cannot play.

        This is decided when a notice is read or pushed, so that it covers earlier ones too.
        """
        if not (senders := {notice["by"] for notice in notices if "by" in notice}):
            return list(notices)
        blocked, able = self._blocks.among(player, senders), self._players.able_to_play(senders)
        return [
            notice
            for notice in notices
            if notice.get("by") not in blocked
            and (notice["type"] != type_of(Invited) or notice["by"] in able)
        ]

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
            (feed_of(player), f"{type_of(type(notice))} {key}", pack(notice))
            for player, notice, key in notices
        ]
        for each, is_new in zip(notices, self.feeds.add_all(items, now), strict=True):
            if is_new:
                NOTICES.labels(type_of(type(each.notice))).inc()
        for tell in self._hooks.of(NOTICE_SENT):
            for player in {each.player for each in notices}:
                tell(player)


def type_of(kind: type[Notice]) -> str:
    return _snake_case(kind.__name__)


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


def pack(notice: Notice) -> bytes:
    """JSON, or 24 bytes for `your_turn`, which is the commonest."""
    if isinstance(notice, YourTurn):
        table = bytes.fromhex(notice.table)
        return _YOUR_TURN.pack(_MARK, table, notice.seat, notice.turn, notice.deadline or 0)
    body = {"type": type_of(type(notice)), **vars(notice)}
    body.pop("invite", None)
    return orjson.dumps(body)


def unpack(packed: bytes) -> Json:
    """The notice as clients get it."""
    if not packed.startswith(_MARK):
        return dict(orjson.loads(packed))
    _, table, seat, turn, deadline = _YOUR_TURN.unpack(packed)
    return {
        "type": type_of(YourTurn),
        "table": table.hex(),
        "seat": seat,
        "turn": turn,
        "deadline": format_instant(deadline) if deadline else None,
    }
