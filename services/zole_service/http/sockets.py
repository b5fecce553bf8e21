"""Noticing a client that stalls or leaves, for which WSGI has no means but the socket."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gevent

SOCKET_KEY = "gunicorn.socket"  # In a request's environ. Other servers do not have it.
_SEND_BUFFER_BYTES = 32 * 1024


def has_left(client: socket.socket) -> bool:
    """Whether the client has hung up."""
    seconds = client.gettimeout()
    try:
        client.settimeout(0)
        return not client.recv(1, socket.MSG_PEEK)
    except BlockingIOError:
        return False
    except OSError:
        return True
    finally:
        client.settimeout(seconds)


def on_input(client: socket.socket, notice: Callable[[], None]) -> Any:
    """Call `notice`, which must not wait, if the client leaves or sends more. Close the result."""
    reader = gevent.get_hub().loop.io(client.fileno(), 1)
    reader.start(_once, reader, notice)
    return reader


def _once(reader: Any, notice: Callable[[], None]) -> None:
    reader.stop()
    notice()


def limit_backlog(client: socket.socket, seconds: float) -> None:
    """Have the kernel hold little for this client, and give up on one that falls silent."""
    client.settimeout(seconds)
    with suppress(OSError):  # It has gone already, which is noticed next.
        client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        if option := getattr(socket, "TCP_USER_TIMEOUT", None):
            client.setsockopt(socket.IPPROTO_TCP, option, round(seconds * 1000))


def close_after_answer(client: socket.socket) -> None:
    with suppress(OSError):
        client.shutdown(socket.SHUT_RD)
