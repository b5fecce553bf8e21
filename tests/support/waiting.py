"""Waiting on a condition instead of sleeping."""

import socket
import time


def eventually(condition, seconds=60, every=0.02):
    """The condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"{condition} was still false after {seconds} s")
        time.sleep(every)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
