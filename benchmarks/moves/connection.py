"""HTTP requests and streams of events, by a client that leaves the CPU to the server."""

import asyncio
import itertools
import os
import re

import orjson

_KEYS = (f"{os.getpid()}-{number}" for number in itertools.count())
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")
_CHUNKED = re.compile(rb"\r\ntransfer-encoding: *chunked")
_EVENT_ID = re.compile(rb"^id: (\d+)$", re.MULTILINE)


class Response:
    """One response, which is fed its bytes as they come. `body` holds what has come of that."""

    def __init__(self):
        self.status, self.body, self.is_complete = None, b"", False
        self._unread = b""

    def feed(self, data):
        self._unread += data
        if self.status is None:
            head, is_whole, rest = self._unread.partition(b"\r\n\r\n")
            if not is_whole:
                return
            self.status, self._unread, head = int(head[9:12]), rest, head.lower()
            self._is_chunked, self._length = _CHUNKED.search(head), _LENGTH.search(head)
        if self._is_chunked:
            self._read_chunks()
        else:
            self.body, self._unread = self.body + self._unread, b""
            self.is_complete = bool(self._length) and len(self.body) >= int(self._length[1])

    def _read_chunks(self):
        while True:
            line, is_whole, rest = self._unread.partition(b"\r\n")
            if not is_whole or len(rest) < (size := int(line, 16)) + 2:
                return
            self.body, self._unread = self.body + rest[:size], rest[size + 2 :]
            self.is_complete = size == 0


class _Client(asyncio.Protocol):
    @classmethod
    async def open(cls, port):
        return (await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port))[1]

    def connection_made(self, transport):
        self.transport, self._response, self._waiter = transport, Response(), None

    def connection_lost(self, error):
        self._wake()

    def _wake(self):
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def _wait(self):
        if self.transport.is_closing():
            raise ConnectionError("the server hung up")
        self._waiter = asyncio.get_running_loop().create_future()
        await self._waiter


class Connection(_Client):
    """A keep-alive connection, for one request at a time."""

    def data_received(self, data):
        self._response.feed(data)
        if self._response.is_complete:
            self._wake()

    async def call(self, path, token="", body=None):
        """A GET, or with a body a POST under a fresh idempotency key. Anything but 2xx raises."""
        head = _head(path, token)
        if body is None:
            request = f"GET {head}\r\n".encode()
        else:
            content = orjson.dumps(body)
            head += f"Idempotency-Key: {next(_KEYS)}\r\nContent-Type: application/json\r\n"
            request = f"POST {head}Content-Length: {len(content)}\r\n\r\n".encode() + content
        response = self._response = Response()
        self.transport.write(request)
        while not response.is_complete:
            await self._wait()
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}: {response.body[:300]}")
        return orjson.loads(response.body)


class EventStream(_Client):
    """A stream of server-sent events, of which it keeps only the latest id."""

    last_id = 0

    def data_received(self, data):
        self._response.feed(data)
        events, _, self._response.body = self._response.body.rpartition(b"\n\n")
        if ids := _EVENT_ID.findall(events):
            self.last_id = int(ids[-1])
        self._wake()

    async def follow(self, path, token):
        self.transport.write(f"GET {_head(path, token)}\r\n".encode())
        while self._response.status is None:
            await self._wait()
        if self._response.status != 200:
            raise RuntimeError(f"{path} answered {self._response.status}")

    async def reach(self, event_id):
        while self.last_id < event_id:
            await self._wait()


def _head(path, token):
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    return f"{path} HTTP/1.1\r\nHost: zole\r\n{authorization}"
