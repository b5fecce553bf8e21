"""Waiting on a condition instead of sleeping."""

import itertools
import os
import secrets
import socket
import time
from contextlib import suppress

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
# Each of xdist's workers has its own ports, since a port stays free until its server has started.
_PORTS = range(12_000 + _WORKER, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
_turns = itertools.count(secrets.randbelow(len(_PORTS)), 7)


def eventually(condition, seconds=60, every=0.02):
    """The condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"{condition} was still false after {seconds} s")
        time.sleep(every)
    return value


def free_port():
    """Below the ports that the system hands out, one of which a client could take meanwhile."""
    while True:
        port = _PORTS[next(_turns) % len(_PORTS)]
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
