"""Serving the application with gunicorn and gevent."""

import resource
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from zole_service.settings import ProcessSettings

_MOST_FILES = 1 << 20


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        """Leave gunicorn's lines to the root logger, which writes JSON."""
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, options: dict[str, Any]) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)
        # Each request reads a dozen settings, and gunicorn's own lookup is a chain of calls.
        self.cfg.__dict__.update({name: each.get() for name, each in self.cfg.settings.items()})

    def load(self) -> Flask:
        return self._app


def serve_http(app: Flask, settings: ProcessSettings, listener: int | None = None) -> None:
    """Answer requests until told to stop. `listener` is an inherited socket to accept them on."""
    allow_many_files()
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    options = {
        "bind": f"{host}:{settings.port}" if listener is None else f"fd://{listener}",
        "workers": settings.api_processes,
        "worker_class": "zole_service.http.serving.worker.Worker",
        "worker_connections": 20_000,
        "keepalive": 75,
        # No header may set the scheme or the path, so gunicorn need not ask who sent one.
        "forwarded_allow_ips": "*",
        "secure_scheme_headers": {},
        "forwarder_headers": "",
        "graceful_timeout": 6,
        "logger_class": _Logger,
        "loglevel": "warning",
        "control_socket_disable": True,
    }
    _Server(app, options).run()


def allow_many_files() -> None:
    """Each stream is an open file, and a process often starts with leave for only 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS names no hard limit, and then refuses all but a modest one.
    for wanted in (_MOST_FILES, 10_240) if hard == resource.RLIM_INFINITY else (hard,):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return
