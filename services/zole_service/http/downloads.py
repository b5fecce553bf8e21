"""Long answers, which are sent as they are made."""

from collections.abc import Iterable
from contextvars import copy_context
from functools import partial
from itertools import chain

from flask import Response


def download(chunks: Iterable[bytes], media_type: str, filename: str | None = None) -> Response:
    # A fault before the first chunk can still be answered as a problem.
    rest = iter(chunks)
    # The rest is made after the route has returned, and must still be paced as its work.
    body = chain([next(rest, b"")], iter(partial(copy_context().run, next, rest, None), None))
    charset = "; charset=utf-8" if media_type.startswith("text/") else ""
    response = Response(body, content_type=media_type + charset)
    response.headers["Cache-Control"] = "no-store"
    if filename:
        response.headers["Content-Disposition"] = f'attachment; filename="{filename}"'
    return response
