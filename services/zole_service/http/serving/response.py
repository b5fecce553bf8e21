"""gunicorn's response, made to write a short answer at once."""

import time
from collections.abc import Iterable
from functools import lru_cache

import structlog
from gunicorn.http import wsgi
from gunicorn.util import http_date

_SHORT_BYTES = 256 * 1024
_date_of_second = lru_cache(maxsize=1)(http_date)
_log = structlog.get_logger()


class Response(wsgi.Response):  # type: ignore[misc]
    def send(self, body: Iterable[bytes]) -> None:
        """Write the application's answer. If that fails half-way, the connection is cut."""
        try:
            if self.req.method != "HEAD" and 0 < (self.response_length or 0) <= _SHORT_BYTES:
                self._write_whole(b"".join(body))
                return
            for part in body:
                self.write(part)
            self.close()
        except Exception as error:
            if isinstance(error, OSError) or not self.headers_sent:
                raise
            _log.exception("response_cut_short")
            self.force_close()
        finally:
            if hasattr(body, "close"):
                body.close()

    def _write_whole(self, body: bytes) -> None:
        """gunicorn would send the headers and the body apart, and wake the client twice."""
        lines = [
            f"HTTP/1.{self.req.version[1]} {self.status}",
            f"Server: {self.version}",
            f"Date: {_date_of_second(int(time.time()))}",
            f"Connection: {'close' if self.should_close() else 'keep-alive'}",
            *map(": ".join, self.headers),
            "\r\n",
        ]
        self.headers_sent = True
        data = "\r\n".join(lines).encode("latin-1") + body
        # gevent's `sendall` first asks the kernel for the size of its buffer.
        if (sent := self.sock.send(data)) < len(data):
            self.sock.sendall(data[sent:])
