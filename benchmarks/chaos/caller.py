"""A client that sends a request again, under the same key, until it has a definite answer."""

import asyncio
from collections import Counter

import orjson

_PATIENCE_SECONDS = 2
_PAUSE_SECONDS = 0.1


class Caller:
    def __init__(self, ports, random, answers: Counter):
        self._ports, self._random, self._answers = ports, random, answers
        self._reader = self._writer = None

    async def call(self, path, token="", body=None, key=None):
        """The status and the JSON of a GET, or with a body of a POST."""
        content = b"" if body is None else orjson.dumps(body)
        head = [
            f"{'GET' if body is None else 'POST'} {path} HTTP/1.1",
            "Host: zole",
            *([f"Authorization: Bearer {token}"] if token else []),
            *([f"Idempotency-Key: {key}"] if key else []),
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n",
        ]
        request = "\r\n".join(head).encode() + content
        while True:
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    status, answer = await self._exchange(request)
            except (OSError, EOFError):
                status = "none"
            self._answers[status] += 1
            if status != "none" and status < 500:
                return status, orjson.loads(answer)
            self.hang_up()
            await asyncio.sleep(_PAUSE_SECONDS)

    def hang_up(self):
        if self._writer:
            self._writer.close()
        self._writer = None

    async def _exchange(self, request):
        if self._writer is None:
            port = self._random.choice(self._ports)
            self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        self._writer.write(request)
        head = await self._reader.readuntil(b"\r\n\r\n")
        length = int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0])
        return int(head[9:12]), await self._reader.readexactly(length)
