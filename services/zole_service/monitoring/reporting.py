"""What every process does in the background: show that it is alive, and upload its metrics."""

import itertools
import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import redis
import structlog

from zole_service.app import Service
from zole_service.logs import RedisTrouble
from zole_service.monitoring.heartbeats import BEAT_MS
from zole_service.monitoring.samples import Uploader

_REPORT_SECONDS = 2
_log = structlog.get_logger()


class Heartbeat:
    def __init__(self, service: Service, roles: Sequence[str]) -> None:
        self._service, self._roles = service, roles
        self._process = secrets.token_hex(6)
        self._uploader = Uploader(service, self._process)

    def run(self, stop: threading.Event) -> None:
        # Only the API's beat tells whether players can move, and a timeout needs a fresh one.
        per_second = 1000 // BEAT_MS if "api" in self._roles else 1
        trouble = RedisTrouble()
        for beat in itertools.count():
            reports = beat % (per_second * _REPORT_SECONDS) == 0
            with trouble:
                if reports or trouble.failing:
                    self._service.pulse.report_alive(self._process, self._roles)
                if reports:
                    self._uploader.upload()
                if "api" in self._roles and (outage := self._service.pulse.beat()):
                    _log.warning("outage_ended", seconds=(outage.until - outage.since) / 1000)
            if stop.wait(1 / per_second):
                break
        with suppress(redis.RedisError):
            self._uploader.upload()
            self._service.pulse.report_gone(self._process, self._roles)


@contextmanager
def beating(service: Service, roles: Sequence[str]) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=Heartbeat(service, roles).run, args=(stop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=2)
