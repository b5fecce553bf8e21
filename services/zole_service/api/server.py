"""Serving the application with gunicorn and gevent."""

from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from zole_service.settings import Settings


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, options: dict[str, Any]) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


def serve_http(app: Flask, settings: Settings, listener: int | None = None) -> None:
    """Answer requests until told to stop. `listener` is an inherited socket to accept them on."""
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    options = {
        "bind": f"{host}:{settings.port}" if listener is None else f"fd://{listener}",
        "workers": settings.api_processes,
        "worker_class": "gevent",
        "worker_connections": 20_000,
        "keepalive": 75,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
    }
    _Server(app, options).run()
