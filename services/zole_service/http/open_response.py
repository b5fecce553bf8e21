"""A response that stays open, reduced to a descriptor and two watchers of the event loop.

With no greenlet, request or parser kept for it, an idle stream costs about a kilobyte.
"""

import os
from typing import Any, ClassVar, Protocol

import gevent

_READ, _WRITE = 1, 2
_HEARTBEAT = b": heartbeat\n\n"
_LAST_CHUNK = b"0\r\n\r\n"


class Owner(Protocol):
    def on_drained(self) -> None:
        """The client has caught up with what was sent."""

    def on_closed(self) -> None:
        """The connection is gone. This must not wait for anything."""


class OpenResponse:
    """The sending side of a stream, with its heartbeats."""

    __slots__ = (
        "_chunked", "_ending", "_fd", "_owner", "_reader", "_stalled", "_timer", "_unsent",
        "_writer",
    )  # fmt: skip
    open_count: ClassVar[int] = 0

    def __init__(self, fd: int, chunked: bool, heartbeat_seconds: float, owner: Owner) -> None:
        OpenResponse.open_count += 1
        self._fd, self._chunked = fd, chunked
        self._owner: Owner | None = owner
        self._unsent = b""
        self._ending = self._stalled = False
        loop = gevent.get_hub().loop
        self._reader = loop.io(fd, _READ)
        self._writer: Any = None
        # The client has nothing more to say, so whatever can be read is its leaving.
        self._reader.start(self.close)
        self._timer = loop.timer(heartbeat_seconds, heartbeat_seconds)
        self._timer.start(self._beat)

    @property
    def is_open(self) -> bool:
        return self._owner is not None

    @property
    def is_ready(self) -> bool:
        return not (self._unsent or self._ending)

    def send(self, data: bytes) -> None:
        """Never waits. What the client does not take now is kept, so ask `is_ready` first."""
        if data and not self._ending:  # An empty chunk would end the response.
            self._unsent += b"%x\r\n%b\r\n" % (len(data), data) if self._chunked else data
            self._flush()

    def end(self) -> None:
        """Close once all is sent."""
        if not self._ending:
            self._ending = True
            self._unsent += _LAST_CHUNK if self._chunked else b""
            self._flush()

    def close(self) -> None:
        owner, self._owner = self._owner, None
        if owner is None:
            return
        self._ending, self._unsent = True, b""
        for watcher in (self._reader, self._writer, self._timer):
            if watcher is not None:
                watcher.stop()
                watcher.close()
        os.close(self._fd)
        OpenResponse.open_count -= 1
        owner.on_closed()

    def _flush(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._fd, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.close()
            return
        if self._unsent:
            if self._writer is None:
                self._writer = gevent.get_hub().loop.io(self._fd, _WRITE)
                self._writer.start(self._flush)
        elif self._ending:
            self.close()
        elif self._writer is not None and self._owner is not None:
            self._writer.stop()
            self._writer.close()
            self._writer, self._stalled = None, False
            gevent.spawn(self._owner.on_drained)

    def _beat(self) -> None:
        if self._stalled:
            self.close()
        elif self._unsent:
            self._stalled = True
        else:
            self.send(_HEARTBEAT)
