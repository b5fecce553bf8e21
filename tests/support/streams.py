"""Reading server-sent events from a running server."""

import json
import socket
from contextlib import contextmanager
from itertools import islice
from urllib.parse import urlencode

from tests.support.clients import play_until


class Stream:
    """An open stream. Iterating gives its events, until it ends."""

    def __init__(self, response):
        self.response = response
        self.lines = response.iter_lines()

    def __iter__(self):
        return self

    def __next__(self):
        message = {}
        for line in self.lines:
            if line:
                name, _, value = line.partition(": ")
                message[name] = value
            elif "data" in message:
                event = json.loads(message["data"])
                assert (message["event"], message["id"]) == ("message", str(event["seq"]))
                return event
        raise StopIteration

    def take(self, count):
        return list(islice(self, count))

    def until(self, seq):
        events = [next(self)]
        while events[-1]["seq"] < seq:
            events.append(next(self))
        return events


@contextmanager
def watch(caller, table, last_event_id=None, http=None, **params):
    headers = caller.headers | (
        {} if last_event_id is None else {"Last-Event-ID": str(last_event_id)}
    )
    path = f"/v1/tables/{table}/stream"
    with (http or caller.http).stream("GET", path, params=params, headers=headers) as response:
        assert response.status_code == 200, response.read()
        yield Stream(response)


def send_get(port, path, headers=None, receive_buffer=None, **params):
    """A bare socket that has sent a request, for a client that reads little or nothing."""
    client = socket.socket()
    client.settimeout(60)
    if receive_buffer:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    client.connect(("127.0.0.1", port))
    lines = [f"GET {path}?{urlencode(params)} HTTP/1.1", "Host: zole"]
    lines += [f"{name}: {value}" for name, value in (headers or {}).items()]
    client.sendall("\r\n".join([*lines, "", ""]).encode())
    return client


def read_until(client, marker):
    received = b""
    while marker not in received:
        more = client.recv(65536)
        assert more, f"the connection ended after {received[-300:]!r}"
        received += more
    return received


def move(table, players):
    """One move, by whoever is on turn. Returns their view after it."""
    version = players[0].view(table)["version"]
    return play_until(table, players, lambda view: view["version"] > version)
