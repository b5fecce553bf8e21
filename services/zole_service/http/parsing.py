"""Reading a request's body, query and Idempotency-Key, with errors that name the cause."""

import re
from collections.abc import Iterator
from typing import Any
from wsgiref.types import WSGIEnvironment

import gevent
import orjson
from flask import Request
from marshmallow import EXCLUDE, RAISE, Schema, ValidationError

from zole.codec import Json
from zole_service.http.normalising import normalised_body, normalised_query
from zole_service.http.sockets import SOCKET_KEY, close_after_answer
from zole_service.problems import ProblemError

MAX_BODY_BYTES = 64 * 1024
MAX_KEY_LENGTH = 255
_QUOTED = re.compile(r'"(.+)"')  # As the header's specification writes a key.
_MAX_URL_BYTES = 4094
_MAX_HEADER_BYTES = 8190
_MAX_DEPTH = 8
_MOST_FAULTS = 10


def body_too_large() -> ProblemError:
    return ProblemError(413, "body_too_large", "The body is too large. Send at most 64 KiB.")


def check_head(environ: WSGIEnvironment) -> None:
    """Refuse a long URL or header. The HTTP server itself refuses far longer ones."""
    if len(environ.get("RAW_URI", "")) > _MAX_URL_BYTES:
        raise ProblemError(414, "url_too_long", "The URL is too long. Keep it under 4,000 bytes.")
    for value in environ.values():
        if type(value) is str and len(value) > _MAX_HEADER_BYTES:
            detail = "The headers are too large. Send at most 100, each under 8,000 bytes."
            raise ProblemError(431, "headers_too_large", detail)


def read_body(request: Request) -> bytes:
    raw = _read_in_time(request)
    if len(raw) > MAX_BODY_BYTES:
        raise body_too_large()
    return raw


def parse_body(request: Request, schema: Schema) -> Json:
    """The body is JSON whatever its Content-Type says, and no body counts as `{}`."""
    raw = read_body(request)
    try:
        body = orjson.loads(raw.decode("utf-8-sig", "surrogateescape")) if raw.strip() else {}
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise _too_deep() from None
        where = f"line {error.lineno}, column {error.colno}"
        detail = f"The body is not valid JSON in UTF-8: {error.msg} at {where}."
        raise ProblemError(400, "invalid_json", detail) from None
    if raw.count(b"[") + raw.count(b"{") > _MAX_DEPTH and _is_deeper(body, _MAX_DEPTH):
        raise _too_deep()
    if body == [] and not any(field.required for field in schema.fields.values()):
        body = {}  # As Lua and PHP write an empty object.
    if not isinstance(body, dict):
        raise ProblemError(422, "invalid_request", "The body must be a JSON object.")
    return _load(schema, normalised_body(schema, body))


def parse_query(request: Request, schema: Schema, *, strict: bool) -> Json:
    """If `strict`, an unknown or repeated parameter is refused, where it is otherwise ignored."""
    if strict and (
        repeated := [name for name, given in request.args.lists() if len(set(given)) > 1]
    ):
        raise _invalid(dict.fromkeys(repeated, "Give it once."))
    query = normalised_query(schema, request.args.to_dict())
    return _load(schema, query, unknown=RAISE if strict else EXCLUDE)


def idempotency_key(request: Request) -> str | None:
    key: str | None = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and (quoted := _QUOTED.fullmatch(key)):
        key = re.sub(r"\\(.)", r"\1", quoted[1])
    if key is not None and not 0 < len(key) <= MAX_KEY_LENGTH:
        detail = f"Idempotency-Key must have 1 to {MAX_KEY_LENGTH} characters. A UUID will do."
        raise ProblemError(400, "invalid_idempotency_key", detail)
    return key


def _read_in_time(request: Request) -> bytes:
    """The socket's timeout is for the whole body, which a client could send a byte at a time."""
    if (client := request.environ.get(SOCKET_KEY)) is None:
        return request.get_data(cache=False)
    seconds = client.gettimeout()
    client.settimeout(seconds + 1)  # Werkzeug would report this one as a client that has left.
    with gevent.Timeout(seconds, False):
        return request.get_data(cache=False)
    close_after_answer(client)
    detail = "The body did not arrive in time. Send the request again."
    raise ProblemError(408, "request_timeout", detail)


def _load(schema: Schema, data: Json, **options: Any) -> Json:
    try:
        loaded: Json = schema.load(data, **options)
    except ValidationError as error:
        raise _invalid(error.messages) from None
    return loaded


def _invalid(messages: Any) -> ProblemError:
    faults = list(_faults(messages, ""))[:_MOST_FAULTS]
    detail = " ".join(f"{field}: {text}" if field else text for field, text in faults)
    errors = [{"field": field, "detail": text} for field, text in faults]
    return ProblemError(422, "invalid_request", detail, errors=errors)


def _faults(messages: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(messages, dict):
        for name, inner in messages.items():
            step = "" if name == "_schema" else str(name)[:40]
            yield from _faults(inner, f"{path}.{step}".strip("."))
    elif isinstance(messages, list):
        for inner in messages:
            yield from _faults(inner, path)
    else:
        yield path, str(messages)


def _is_deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(item, depth - 1) for item in inner)


def _too_deep() -> ProblemError:
    detail = f"The body is nested too deeply. No request needs more than {_MAX_DEPTH} levels."
    return ProblemError(400, "nested_too_deeply", detail)
