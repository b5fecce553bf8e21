"""One caller watching one topic: what streams and long polls have in common."""

import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import redis

from zole_service.http.authentication import Authenticator
from zole_service.http.callers import NOBODY, Caller, invalid_token
from zole_service.http.pacing import SLICE, Pacer
from zole_service.http.rate_limits import RateLimits
from zole_service.http.routing import Call
from zole_service.http.settings import HttpSettings
from zole_service.http.sockets import SOCKET_KEY, on_input
from zole_service.live.hub import Hub
from zole_service.live.slots import StreamSlot
from zole_service.live.topics import Cursor, News, Topic, Update
from zole_service.problems import ProblemError

R = TypeVar("R")
EVENTS_AT_A_TIME = 200  # Also the most that is ever held for a client that does not read.
_RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Live:
    """The parts that streams and long polls need."""

    http: HttpSettings
    hub: Hub
    authenticator: Authenticator
    rate_limits: RateLimits
    pacer: Pacer


class Subscription(ABC, Generic[R]):
    """The base of a stream and of a long poll, which renders each update as an `R`.

    The hub only wakes it. It reads and sends in its own request's thread, so a slow client delays
    nobody else.
    """

    def __init__(self, live: Live, call: Call[Any], topic: Topic[Any], cursor: Cursor) -> None:
        self.topic, self.cursor = topic, cursor
        self.slot: StreamSlot | None = None
        self.goes_first = False
        self._live, self._caller = live, call.caller
        self._authorization = call.request.environ.get("HTTP_AUTHORIZATION")
        self._socket: Any = call.request.environ.get(SOCKET_KEY)
        self._wants_view: bool = call.query.get("view", False)
        self._holder = call.caller.player or live.rate_limits.address_of(call.request)
        self._news: News | None = None
        self._wake_up = threading.Lock()  # Released to wake it. An Event costs several times more.
        self._reader: Any = None
        self._has_ended = False
        # `Subscriber.revocations` when the token was last read, and when that reading expires.
        self._checked: tuple[int | None, float] = None, 0

    def tell(self, news: News) -> None:
        self._news = news
        self._wake()

    def end(self) -> None:
        self._has_ended = True
        self._wake()

    def close(self) -> None:
        if self._reader is not None:
            self._reader.stop()
            self._reader.close()
            self._reader = None
        self._live.hub.remove(self)

    @abstractmethod
    def _render(self, update: Update[Any], viewer: Caller) -> R: ...

    def _start(self) -> None:
        self._live.hub.add(self)
        if self._socket is not None:
            self._reader = on_input(self._socket, self.end)

    def _next(self, seconds: float) -> R | None:
        """Wait for the records after `cursor`. None if none came in time, or the watch ended."""
        until = time.monotonic() + seconds
        while not self._has_ended and (left := until - time.monotonic()) > 0:
            if self._news is None:
                self._wake_up.acquire(timeout=left)
                continue
            try:
                if (rendered := self._take_news()) is not None:
                    return rendered
            except redis.RedisError:  # The subscriber reports an outage.
                time.sleep(_RETRY_SECONDS)
                self._news = self._news or News()
        return None

    def _take_news(self) -> R | None:
        topic, cursor = self.topic, self.cursor
        news, self._news = self._news or News(), None
        head = topic.head(news.latest(topic))
        if head != cursor and head.seq <= cursor.seq:  # Old news, or a failover has cut the tail.
            news = News()
            head = topic.head(news.latest(topic))
        if head == cursor:
            return None
        latest = news.latest(topic)
        viewer = topic.viewer(latest, self._caller)
        if head.seq - cursor.seq < SLICE or topic.is_short:
            with news.lock:
                if cursor not in news.updates:
                    news.updates[cursor] = topic.read(latest, *cursor, EVENTS_AT_A_TIME)
                update = news.updates[cursor]
                rendered = self._render(update, viewer)
        else:
            with self._live.pacer.pacing(self._holder):
                update = topic.read(latest, *cursor, EVENTS_AT_A_TIME)
            rendered = self._render(update, viewer)
        # One server announces in order, so an earlier revocation has been heard by now. What is
        # shown to all needs no such proof.
        in_order = news.is_from_announcement and not self._live.hub.client.is_cluster
        self._check_token(unless_known=in_order or viewer is NOBODY)
        self.cursor, self.goes_first = update.end, topic.goes_first(latest, self._caller.player)
        self._has_ended |= update.is_final
        if not update.is_latest:
            self._news = self._news or News(latest)
        return rendered

    def _check_token(self, *, unless_known: bool = False) -> None:
        """Raise the problem with the caller's token, if it is no longer good.

        `unless_known` skips that for a player if no revocation has been heard since the last check.
        """
        revocations, (heard, expires) = self._live.hub.subscriber.revocations, self._checked
        is_known = unless_known and heard == revocations and time.time() < expires
        if self._authorization is None or is_known:
            return
        caller = self._live.authenticator.recognise(self._authorization)
        if caller.id != self._caller.id:
            raise invalid_token("This token now stands for another player. Ask again.")
        if caller.role == "player":
            self._checked = revocations, caller.expires

    def _take_slot(self) -> None:
        settings, role = self._live.hub.settings, self._caller.role
        if not self._live.http.rate_limits or role == "operator":
            return
        most = settings.streams_per_player if role == "player" else settings.streams_per_address
        self._live.hub.free_slots()
        self.slot = self._live.hub.slots.take(self._holder, most)
        if self.slot is None:
            detail = f"You have {most} streams and long polls open, which is the limit. Close one."
            raise ProblemError(429, "too_many_streams", detail, headers={"Retry-After": "5"})

    def _wake(self) -> None:
        with suppress(RuntimeError):  # It has been woken already.
            self._wake_up.release()
