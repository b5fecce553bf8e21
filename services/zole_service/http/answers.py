"""JSON responses."""

import orjson
from flask import Response


def json_response(
    body: object, status: int = 200, content_type: str = "application/json"
) -> Response:
    response = Response(orjson.dumps(body), status, content_type=content_type)
    # Answers hold hands and tokens, which no cache on the way may keep.
    response.headers["Cache-Control"] = "no-store"
    return response


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response
