"""Serving the application with gunicorn's gevent worker, through its settings and hooks."""

import logging
import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gevent
import structlog
from flask import Flask
from gunicorn.app.base import BaseApplication

from zole_service.http.sockets import SOCKET_KEY
from zole_service.processes.cores import cores
from zole_service.settings import ProcessSettings

_MOST_FILES = 1 << 20
_GRACE_SECONDS = 5
# A client that has only just connected, or been answered, may have a request on its way.
_QUIET_SECONDS = 0.2
_log = structlog.get_logger()


class Server(BaseApplication):  # type: ignore[misc]
    """`run` answers requests until SIGTERM. `listener` is an inherited socket to accept them on.

    Each process calls `on_start` first, and `on_stop` to end the requests that would never finish.
    """

    def __init__(
        self,
        app: Flask,
        settings: ProcessSettings,
        listener: int | None,
        on_start: Callable[[], None],
        on_stop: Callable[[], None],
    ) -> None:
        self._app, self._on_start, self._on_stop = app, on_start, on_stop
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        self._bind = f"{host}:{settings.port}" if listener is None else f"fd://{listener}"
        # Redis and the workers need a core too, and each process applies every watched move.
        self._processes = settings.api_processes or (2 if cores() > 2 else 1)
        self._begun = self._finished = 0  # Requests.
        allow_many_files()
        super().__init__()

    def load_config(self) -> None:
        for name, value in {
            "bind": self._bind,
            "workers": self._processes,
            "worker_class": "gevent",
            "worker_connections": _MOST_FILES,
            "keepalive": 75,
            # About twice the application's limits, whose refusals a client can read.
            "limit_request_line": 8190,
            "limit_request_field_size": 16384,
            # No header may set the scheme or the path, so gunicorn need not ask who sent one.
            "forwarded_allow_ips": "*",
            "secure_scheme_headers": {},
            "forwarder_headers": "",
            "graceful_timeout": _GRACE_SECONDS + 1,
            "loglevel": "warning",
            "control_socket_disable": True,
            "on_starting": _log_as_json,
            "post_worker_init": self._start,
            "pre_request": self._begin,
            "post_request": self._finish,
        }.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app

    def _start(self, worker: Any) -> None:
        self._on_start()
        gevent.spawn(self._stop_with, worker)

    def _begin(self, worker: Any, request: Any) -> None:
        self._begun += 1

    def _finish(self, worker: Any, request: Any, environ: dict[str, Any], response: Any) -> None:
        self._finished += 1
        if client := environ.get(SOCKET_KEY):
            client.settimeout(None)  # `keepalive` limits the wait for the next request.

    def _stop_with(self, worker: Any) -> None:
        """Exit once the requests in flight are done. gunicorn would wait for idle connections."""
        while worker.alive:
            time.sleep(_QUIET_SECONDS)
        give_up, finished = time.monotonic() + _GRACE_SECONDS, -1
        self._on_stop()
        while self._begun != finished and time.monotonic() < give_up:
            finished = self._finished
            time.sleep(_QUIET_SECONDS)
        if unfinished := self._begun - self._finished:
            _log.warning("requests_cut_short", count=unfinished)
        sys.exit()  # gevent raises this in the main greenlet.


def _log_as_json(arbiter: Any) -> None:
    """Leave gunicorn's lines to the root logger."""
    logger = logging.getLogger("gunicorn.error")
    logger.handlers.clear()
    logger.propagate = True
    logger.addFilter(_is_our_fault)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A client that stalls is no error, and a line about a malformed request may quote a token."""
    stalled = record.exc_info and isinstance(record.exc_info[1], TimeoutError)
    return not (stalled or str(record.msg).startswith("Invalid request"))


def allow_many_files() -> None:
    """Each stream is an open file, and a process often starts with leave for only 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS names no hard limit, and then refuses all but a modest one.
    for wanted in (_MOST_FILES, 10_240) if hard == resource.RLIM_INFINITY else (hard,):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return
