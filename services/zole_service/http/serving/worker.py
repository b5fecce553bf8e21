"""gunicorn's gevent worker, made to hand streams over and to stop without dawdling."""

import gc
import os
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import SimpleNamespace
from typing import Any

import gevent
import redis
import structlog
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.workers.ggevent import GeventWorker

from zole_service.http.connection import ENVIRON_KEY, Connection
from zole_service.http.serving.refusals import refusal
from zole_service.http.settings import HttpSettings

_TICK_SECONDS = 0.05
_ALIVE_SECONDS = 0.5
# A client that has only just connected, or been answered, may have a request on its way.
_IDLE_AFTER_SECONDS = 0.25
_log = structlog.get_logger()


class Worker(GeventWorker):  # type: ignore[misc]
    def load_wsgi(self) -> None:
        self._application = self.app.wsgi()
        self._timeout_seconds = (
            self._application.extensions["zole.parts"].get(HttpSettings).client_timeout_seconds
        )
        self.wsgi = self._answer
        self._clients: dict[Any, Any] = {}
        self._idle_since: dict[Any, float] = {}
        gc.freeze()  # A full collection then skips all that was imported, and stalls no move.

    def run(self) -> None:
        pool, servers = Pool(self.worker_connections), []
        for listener in self.sockets:
            listener.setblocking(True)
            server = StreamServer(listener, partial(self.handle, listener), spawn=pool)
            server.max_accept = 1  # So that the processes share a burst.
            server.start()
            servers.append(server)
        while self.alive:
            self.notify()
            gevent.sleep(_ALIVE_SECONDS)
        for server in servers:
            server.close()
        self._drain(pool)

    def handle(self, listener: Any, client: Any, address: Any) -> None:
        self._clients[gevent.getcurrent()] = client
        try:
            super().handle(listener, client, address)
        finally:
            del self._clients[gevent.getcurrent()]

    @contextmanager
    def timeout_ctx(self) -> Iterator[None]:
        """gunicorn waits for a connection's next request inside this."""
        self._idle_since[gevent.getcurrent()] = time.monotonic()
        self._clients[gevent.getcurrent()].settimeout(None)  # The keep-alive time applies.
        try:
            with super().timeout_ctx():
                yield
        finally:
            del self._idle_since[gevent.getcurrent()]

    def handle_error(self, request: Any, client: Any, address: Any, error: BaseException) -> None:
        """In place of gunicorn's, which answers in HTML and logs the URL with any ticket in it."""
        if isinstance(error, Exception) and not isinstance(error, TimeoutError):
            settings = self._application.extensions["zole.parts"].get(HttpSettings)
            with suppress(OSError), gevent.Timeout(1, False):
                client.sendall(refusal(error, settings.cors_origins))

    def _answer(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        client, response = environ["gunicorn.socket"], start_response.__self__
        connection = environ[ENVIRON_KEY] = Connection(client, self._timeout_seconds)
        body = self._application(environ, start_response)
        if not self.alive or response.status_code == 408:
            response.force_close()
        if isinstance(body, list) and len(body) == 1:
            _write_at_once(response, body[0])
            return ()
        if connection.take_over is None or response.status_code != 200:
            return body  # type: ignore[no-any-return]
        body.close()
        response.force_close()
        with suppress(OSError):  # The stream finds that the client has gone, and clears up.
            response.send_headers()
        connection.take_over(client.detach(), response.chunked)
        raise StopIteration  # How gunicorn is told that it has done with a connection.

    def _drain(self, pool: Any) -> None:
        """Requests in flight finish. Streams, long polls and idle connections end now."""
        hub = self._application.extensions["zole.hub"]
        hub.close()
        give_up = time.monotonic() + self.cfg.graceful_timeout - 1
        while len(pool) and (now := time.monotonic()) < give_up:
            for greenlet, since in list(self._idle_since.items()):
                if now - since > _IDLE_AFTER_SECONDS:
                    _hang_up(self._clients[greenlet])
            pool.join(timeout=_TICK_SECONDS)
        if len(pool):
            _log.warning("requests_cut_short", count=len(pool))
        with suppress(redis.RedisError), gevent.Timeout(0.5, False):
            hub.free_slots()


def _write_at_once(response: Any, body: bytes) -> None:
    """gunicorn would send the headers and the body apart, and wake the client twice."""
    client, parts = response.sock, list[bytes]()
    response.sock = SimpleNamespace(sendall=parts.append)
    try:
        response.write(body)
    finally:
        response.sock = client
    client.sendall(b"".join(parts))


def _hang_up(client: Any) -> None:
    """Through a copy, so its reader meets a plain end. gevent's `shutdown` throws EBADF at it."""
    with suppress(OSError), socket.socket(fileno=os.dup(client.fileno())) as copy:
        copy.shutdown(socket.SHUT_RDWR)
