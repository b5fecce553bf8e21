"""HTTP connections with a deadline for the whole answer. urllib3's is for each single read."""

import socket
import threading
from contextlib import suppress
from functools import cache
from typing import Any

import urllib3

AT_ONCE = 16


@cache
def pool() -> urllib3.PoolManager:
    manager = urllib3.PoolManager(maxsize=AT_ONCE)
    kinds: dict[str, Any] = manager.pool_classes_by_scheme
    manager.pool_classes_by_scheme = {
        scheme: type(kind.__name__, (kind,), {"ConnectionCls": _with_deadline(kind.ConnectionCls)})
        for scheme, kind in kinds.items()
    }
    return manager


def _with_deadline(base: Any) -> Any:
    class Connection(base):  # type: ignore[misc]
        def getresponse(self) -> Any:
            is_late, sock = threading.Event(), self.sock

            def hang_up() -> None:
                is_late.set()
                with suppress(OSError):
                    sock.shutdown(socket.SHUT_RDWR)

            timer = threading.Timer(self.timeout, hang_up)
            timer.start()
            try:
                return super().getresponse()
            finally:
                timer.cancel()
                if is_late.is_set():
                    raise TimeoutError

    return Connection
