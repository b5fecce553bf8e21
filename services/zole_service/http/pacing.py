"""Pacing long work, so that moves come first and each caller gets a fair share.

One thread serves all of a process's requests. So long work is done in slices of a few milliseconds.
Between two slices it queues for a turn, and all other requests run. Callers take turns, however
many requests each has sent.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from zole_service.http.limiter import Limit, Limiter
from zole_service.http.settings import HttpSettings
from zole_service.problems import ProblemError
from zole_service.work import METER

SLICE = 50  # Events.
_PAUSE_SECONDS = 0.001
_SLICES_A_PAUSE = 4  # Work that is counted at once pauses for as long, but wakes less often.
_UNPACED_REQUESTS = 4  # That one caller may have under way before more must queue to start.
_SLICES_BETWEEN_LOOKS = 20  # At whether the caller has hung up.


class _Share:
    """One caller's place in the queue, and their requests under way."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.requests = 0


class Pacer:
    """Gives each request a meter for `count_work`."""

    def __init__(self, settings: HttpSettings, limiter: Limiter) -> None:
        self._settings, self._limiter = settings, limiter
        self._limit = Limit("events read", settings.work_per_minute, 60)
        self._turn = threading.Lock()
        self._shares: WeakValueDictionary[str, _Share] = WeakValueDictionary()

    @contextmanager
    def pacing(
        self, subject: str, limited: bool = False, has_left: Callable[[], bool] = bool
    ) -> Iterator[None]:
        """Pace the work that is counted inside. If `limited`, it is charged to the subject too.

        Work over the limit is refused at its first slice, and slowed down at any later one.
        """
        share, done = self._shares.setdefault(subject, _Share()), 0

        def meter(events: int) -> None:
            nonlocal done
            before, done = done // SLICE, done + events
            if (after := done // SLICE) == before:
                return
            for number in range(before, after) if limited and self._settings.rate_limits else ():
                self._charge(subject, may_refuse=number == 0)
            for first in range(before, after, _SLICES_A_PAUSE):
                self._wait_for_turn(share, min(_SLICES_A_PAUSE, after - first))
            if before // _SLICES_BETWEEN_LOOKS < after // _SLICES_BETWEEN_LOOKS and has_left():
                raise ProblemError(400, "request_abandoned", "You hung up before the answer.")

        outer = METER.set(meter)
        try:
            yield
        finally:
            METER.reset(outer)

    @contextmanager
    def starting(self, subject: str) -> Iterator[None]:
        """Have a request queue before it starts, if its caller has several under way."""
        share = self._shares.setdefault(subject, _Share())
        share.requests += 1
        try:
            if share.requests > _UNPACED_REQUESTS and self._settings.rate_limits:
                self._wait_for_turn(share)
            yield
        finally:
            share.requests -= 1

    def _charge(self, subject: str, *, may_refuse: bool) -> None:
        while True:
            try:
                return self._limiter.spend(self._limit, subject, SLICE)
            except ProblemError:
                if may_refuse:
                    raise
                time.sleep(1)

    def _wait_for_turn(self, share: _Share, slices: int = 1) -> None:
        with share.lock, self._turn:
            time.sleep(slices * _PAUSE_SECONDS)
        time.sleep(0)  # The next in line must get the locks before this request can ask again.
