"""gunicorn's gevent worker, made to hand streams over and to stop without dawdling."""

import socket
import time
from collections import OrderedDict
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import Any

import gevent
import redis
import structlog
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.http import wsgi
from gunicorn.workers.ggevent import GeventWorker

from zole_service.http.connection import ENVIRON_KEY, Connection
from zole_service.http.serving.refusals import refusal
from zole_service.http.serving.response import Response
from zole_service.http.settings import HttpSettings

_TICK_SECONDS = 0.05
_ALIVE_SECONDS = 0.5
# A client that has only just connected, or been answered, may have a request on its way.
_IDLE_AFTER_SECONDS = 0.25
_NO_TIMEOUT = nullcontext()
_log = structlog.get_logger()


class Worker(GeventWorker):  # type: ignore[misc]
    def load_wsgi(self) -> None:
        self.wsgi = self.app.wsgi()
        self._settings = self.wsgi.extensions["zole.parts"].get(HttpSettings)
        self._clients: dict[Any, Any] = {}
        self._idle_since: OrderedDict[Any, float] = OrderedDict()  # The longest idle first.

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
            self._hang_up_idle(self.cfg.keepalive)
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
            self._idle_since.pop(gevent.getcurrent(), None)

    def timeout_ctx(self) -> AbstractContextManager[None]:
        """gunicorn waits for a connection's next request inside this. `run` ends a long wait."""
        self._idle_since[gevent.getcurrent()] = time.monotonic()
        self._clients[gevent.getcurrent()].settimeout(None)
        return _NO_TIMEOUT

    def handle_request(self, listener_name: Any, request: Any, client: Any, address: Any) -> None:
        """Raises StopIteration once the connection is to close, as gunicorn's own does."""
        del self._idle_since[gevent.getcurrent()]
        response, environ = wsgi.create(request, client, address, listener_name, self.cfg, Response)
        connection = environ[ENVIRON_KEY] = Connection(
            client, self._settings.client_timeout_seconds
        )
        body = self.wsgi(environ, response.start_response)
        if not self.alive or response.status_code == 408:
            response.force_close()
        if connection.take_over is not None and response.status_code == 200:
            body.close()
            response.force_close()
            with suppress(OSError):  # The stream finds that the client has gone, and clears up.
                response.send_headers()
            connection.take_over(client.detach(), response.chunked)
        else:
            response.send(body)
        if response.should_close():
            raise StopIteration

    def handle_error(self, request: Any, client: Any, address: Any, error: BaseException) -> None:
        """In place of gunicorn's, which answers in HTML and logs the URL with any ticket in it."""
        if isinstance(error, Exception) and not isinstance(error, TimeoutError):
            with suppress(OSError), gevent.Timeout(1, False):
                client.sendall(refusal(error, self._settings.cors_origins))

    def _hang_up_idle(self, seconds: float) -> None:
        long_ago = time.monotonic() - seconds
        for greenlet, since in self._idle_since.items():
            if since > long_ago:
                break
            _hang_up(self._clients[greenlet])

    def _drain(self, pool: Any) -> None:
        """Requests in flight finish. Streams, long polls and idle connections end now."""
        hub = self.wsgi.extensions["zole.hub"]
        hub.close()
        give_up = time.monotonic() + self.cfg.graceful_timeout - 1
        while len(pool) and time.monotonic() < give_up:
            self._hang_up_idle(_IDLE_AFTER_SECONDS)
            pool.join(timeout=_TICK_SECONDS)
        if len(pool):
            _log.warning("requests_cut_short", count=len(pool))
        with suppress(redis.RedisError), gevent.Timeout(0.5, False):
            hub.free_slots()


def _hang_up(client: Any) -> None:
    """Through another object, so that its reader meets a plain end, and not gevent's EBADF.

    It takes no new descriptor, since idle connections may have used them all up.
    """
    with suppress(OSError, ValueError):
        twin = socket.socket(fileno=client.fileno())
        try:
            twin.shutdown(socket.SHUT_RDWR)
        finally:
            twin.detach()
