"""A keep-alive HTTP client that leaves nearly all of the CPU to the server."""

import asyncio
import itertools
import os

import orjson

_KEYS = (f"{os.getpid()}-{number}" for number in itertools.count())


class Connection(asyncio.Protocol):
    @classmethod
    async def open(cls, port):
        return (await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port))[1]

    def connection_made(self, transport):
        self.transport, self._received, self._answer = transport, b"", None

    def connection_lost(self, error):
        if self._answer and not self._answer.done():
            self._answer.set_exception(ConnectionError("the server hung up"))

    def data_received(self, data):
        self._received += data
        head, complete, body = self._received.partition(b"\r\n\r\n")
        if complete and len(body) >= int(head.partition(b"Content-Length: ")[2].split(b"\r")[0]):
            self._received = b""
            if not self._answer.done():
                self._answer.set_result((int(head[9:12]), body))

    async def call(self, path, token="", body=None):
        """A GET, or with a body a POST under a fresh idempotency key. Anything but 2xx raises."""
        head = f"{path} HTTP/1.1\r\nHost: zole\r\nAuthorization: Bearer {token}\r\n"
        if body is None:
            request = f"GET {head}\r\n".encode()
        else:
            content = orjson.dumps(body)
            head += f"Idempotency-Key: {next(_KEYS)}\r\nContent-Type: application/json\r\n"
            request = f"POST {head}Content-Length: {len(content)}\r\n\r\n".encode() + content
        self._answer = asyncio.get_running_loop().create_future()
        self.transport.write(request)
        status, answer = await self._answer
        if status >= 300:
            raise RuntimeError(f"{path} answered {status}: {answer[:300]}")
        return orjson.loads(answer)
