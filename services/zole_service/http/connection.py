"""What a route may do with the connection of its request, where the server allows it."""

import resource
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import gevent

from zole_service.http.open_response import OpenResponse
from zole_service.problems import ProblemError

ENVIRON_KEY = "zole.connection"
_SEND_BUFFER_BYTES = 32 * 1024
_SPARE_FILES = 0.1


class Connection:
    """The client's socket, as far as streams and long polls need it."""

    __slots__ = ("_seconds", "_socket", "take_over")

    def __init__(self, client: Any, timeout_seconds: float) -> None:
        self._socket, self._seconds = client, timeout_seconds
        client.settimeout(timeout_seconds + 1)  # For each read and each write.
        # Set by a route. Once the headers are out it gets the descriptor, and whether to chunk.
        self.take_over: Callable[[int, bool], None] | None = None

    @property
    def has_spare_descriptors(self) -> bool:
        """Streams must leave some descriptors for moves, and for Redis."""
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return most == resource.RLIM_INFINITY or OpenResponse.open_count < most * (1 - _SPARE_FILES)

    def has_left(self) -> bool:
        """Whether the client has hung up."""
        try:
            self._socket.settimeout(0)
            return not self._socket.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return False
        except OSError:
            return True
        finally:
            self._socket.settimeout(self._seconds + 1)

    def in_time(self) -> Any:
        """A context for reading the whole body, which a client could send a byte at a time."""
        detail = "The body did not arrive in time. Send the request again."
        return gevent.Timeout(self._seconds, ProblemError(408, "request_timeout", detail))

    def limit_backlog(self, seconds: float) -> None:
        """Have the kernel hold little for this client, and give up on one that falls silent."""
        with suppress(OSError):  # It has gone already, which is noticed next.
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
            if option := getattr(socket, "TCP_USER_TIMEOUT", None):
                self._socket.setsockopt(socket.IPPROTO_TCP, option, round(seconds * 1000))

    @contextmanager
    def on_input(self, notice: Callable[[], None]) -> Iterator[None]:
        """Call `notice` if the client leaves, or sends its next request, meanwhile."""
        reader = gevent.get_hub().loop.io(self._socket.fileno(), 1)

        def once() -> None:
            reader.stop()
            gevent.spawn(notice)

        reader.start(once)
        try:
            yield
        finally:
            reader.stop()
            reader.close()
