"""One caller watching one topic: what streams and long polls have in common."""

from dataclasses import dataclass
from typing import Any

from flask import request

from zole_service.http.authentication import Authenticator, Recognise
from zole_service.http.callers import Caller, invalid_token
from zole_service.http.rate_limits import RateLimits
from zole_service.http.routing import Call
from zole_service.http.settings import HttpSettings
from zole_service.live.hub import Hub
from zole_service.live.slots import StreamSlot
from zole_service.live.topics import Cursor, Topic, Update
from zole_service.problems import ProblemError


@dataclass(frozen=True)
class Live:
    """The parts that streams and long polls need."""

    http: HttpSettings
    hub: Hub
    authenticator: Authenticator
    rate_limits: RateLimits


class Subscription:
    """The base of a stream and of a long poll.

    Made during a request, of which it keeps nothing but the caller and their token.
    """

    __slots__ = ("_caller", "_live", "_wants_view", "authorization", "cursor", "slot", "topic")

    def __init__(self, live: Live, call: Call[Any], topic: Topic[Any], cursor: Cursor) -> None:
        self._live = live
        self.authorization = request.headers.get("Authorization")
        self._caller = call.caller
        self._wants_view: bool = call.query.get("view", False)
        self.topic = topic
        self.cursor = cursor
        self.slot: StreamSlot | None = None

    @property
    def player(self) -> str | None:
        return self._caller.player

    def check_token(self, recognise: Recognise) -> None:
        if self.authorization is not None and recognise(self.authorization).id != self._caller.id:
            raise invalid_token("This token now stands for another player. Ask again.")

    def _take_slot(self) -> None:
        settings = self._live.hub.settings
        if not self._live.http.rate_limits or self._caller.role == "operator":
            return
        if self.player is not None:
            holder, most = self.player, settings.streams_per_player
        else:
            holder = self._live.rate_limits.address_of(request)
            most = settings.streams_per_address
        self._live.hub.free_slots()
        self.slot = self._live.hub.slots.take(holder, most)
        if self.slot is None:
            detail = f"You have {most} streams and long polls open, which is the limit. Close one."
            raise ProblemError(429, "too_many_streams", detail, headers={"Retry-After": "5"})

    def _viewer(self, update: Update[Any]) -> Caller:
        return self.topic.viewer(update.latest, self._caller)
