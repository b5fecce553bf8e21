"""Long answers, which are sent as they are made."""

import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

from flask import Response

_T = TypeVar("_T")
_TURN_SECONDS = 0.02


def download(chunks: Iterable[bytes], media_type: str, filename: str | None = None) -> Response:
    # A fault before the first chunk can still be answered as a problem.
    rest = iter(chunks)
    body = chain([next(rest, b"")], rest)
    charset = "; charset=utf-8" if media_type.startswith("text/") else ""
    response = Response(giving_way(body), content_type=media_type + charset)
    response.headers["Cache-Control"] = "no-store"
    if filename:
        response.headers["Content-Disposition"] = f'attachment; filename="{filename}"'
    return response


def giving_way(items: Iterable[_T]) -> Iterator[_T]:
    """Pause now and then, as one thread serves all of a process's requests, moves among them."""
    since = time.monotonic()
    for item in items:
        yield item
        if time.monotonic() - since > _TURN_SECONDS:
            time.sleep(0.001)
            since = time.monotonic()
