"""What every process does in the background: show that it is alive, and upload its metrics."""

import itertools
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import redis
import structlog

from zole_service.logs import RedisTrouble
from zole_service.monitoring.heartbeats import BEAT_MS, Heartbeats
from zole_service.monitoring.samples import Uploader
from zole_service.monitoring.totals import Totals
from zole_service.parts import Parts
from zole_service.redis.now import Now

_REPORT_SECONDS = 2
_OVERLOADED_SECONDS = 1.25
_log = structlog.get_logger()


class Reporter:
    """The thread that sends one process's heartbeats and metrics."""

    def __init__(self, parts: Parts, roles: Sequence[str]) -> None:
        self._heartbeats, self._roles = parts.get(Heartbeats), roles
        self._process = secrets.token_hex(6)
        self._uploader = Uploader(parts.get(Totals), parts.get(Now), self._process)

    def run(self, stop: threading.Event) -> None:
        # Only the API's beat tells whether players can move, and a timeout needs a fresh one.
        per_second = 1000 // BEAT_MS if "api" in self._roles else 1
        trouble, is_prompt = RedisTrouble(), True
        for beat in itertools.count():
            reports = beat % (per_second * _REPORT_SECONDS) == 0
            with trouble:
                if reports or trouble.failing:
                    self._heartbeats.report_alive(self._process, self._roles)
                if reports:
                    self._uploader.upload()
                if "api" in self._roles and is_prompt and (outage := self._heartbeats.beat()):
                    _log.warning("outage_ended", seconds=(outage.until - outage.since) / 1000)
            slept_at = time.monotonic()
            if stop.wait(1 / per_second):
                break
            # A process so busy that it wakes this late is not taking moves in time either.
            is_prompt = time.monotonic() - slept_at < _OVERLOADED_SECONDS
        with suppress(redis.RedisError):
            self._uploader.upload()
            self._heartbeats.report_gone(self._process, self._roles)


@contextmanager
def reporting(parts: Parts, roles: Sequence[str]) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=Reporter(parts, roles).run, args=(stop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=2)
