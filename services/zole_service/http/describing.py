"""One operation in OpenAPI's terms."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from zole.codec import Json
from zole_service.http.callers import Access
from zole_service.http.fields import EXAMPLE_ID
from zole_service.http.operation import Operation
from zole_service.http.parsing import MAX_KEY_LENGTH
from zole_service.http.scopes import describe_scopes


class PathParameter(NamedTuple):
    """A parameter of paths, as OpenAPI describes it.

    Put one in a feature's `openapi` to describe every path that has a parameter of this name.
    """

    name: str
    description: str
    example: object = EXAMPLE_ID
    schema: Json | None = None
    errors: Mapping[int, str] | None = None  # Those that any operation with it can answer.

    def described(self) -> Json:
        schema = self.schema or {"type": "string", "minLength": 1}
        where = {"in": "path", "name": self.name, "required": True}
        return where | {"description": self.description, "schema": schema, "example": self.example}


class Components(NamedTuple):
    """A feature's additions to the OpenAPI document.

    Put one in a feature's `openapi` to add schemas to the spec, or whole examples by name.
    """

    register: Callable[[Any], None] = lambda spec: None
    examples: Callable[[], Json] = dict


SHARED_PARAMETERS = {
    "IdempotencyKey": {
        "in": "header",
        "name": "Idempotency-Key",
        "description": "Makes a retry safe: for at least 24 hours, a repeat of an accepted request "
        "gets the same status and changes nothing. Use a new UUID for each request.",
        # No example: the docs page would send that same key with every request.
        "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
    },
}


def describe_operation(operation: Operation, handler: object, tag: str) -> Json:
    summary, _, description = (inspect.getdoc(handler) or "").partition("\n\n")
    answer: Json = {"description": HTTPStatus(operation.status).phrase}
    if (schema := operation.answer) is not None:
        if operation.media_type == "text/event-stream" and isinstance(schema, dict):
            # Generators take this schema for the whole text, and validators for each message.
            schema = {key: value for key, value in schema.items() if key != "type"}
        answer["content"] = {operation.media_type: {"schema": schema}}
    described: Json = {
        "operationId": re.sub(r"_(\w)", lambda found: found[1].upper(), operation.name),
        "summary": summary,
        **({"description": description} if description else {}),
        "tags": [tag],
        "security": _security(operation.access),
        "parameters": [{"in": "query", "schema": type(operation.query)}] if operation.query else [],
        "responses": {str(operation.status): answer},
    }
    if _admits_operators(operation):
        described["x-operator-needs"] = describe_scopes(operation.scopes)
    if operation.idempotent:
        described["parameters"].append("IdempotencyKey")
    if (body := operation.body) is not None:
        described["requestBody"] = {
            "required": any(field.required for field in body.fields.values()),
            "content": {"application/json": {"schema": getattr(body, "component", type(body))}},
        }
    return _deep_merge(described, operation.doc or {})


def _deep_merge(under: Json, over: Json) -> Json:
    return under | {
        key: _deep_merge(under[key], value) if isinstance(under.get(key), dict) else value
        for key, value in over.items()
    }


def error_codes(operation: Operation, parameters: list[PathParameter]) -> dict[int, list[str]]:
    """By status: those that follow from how the operation is declared, and then its own."""
    codes: dict[int, list[str]] = defaultdict(list)
    reads_token = operation.access is not Access.PUBLIC
    reads_headers = operation.idempotent or operation.media_type == "text/event-stream"
    for applies, status, names in (
        (operation.body, 400, "invalid_json nested_too_deeply"),
        (operation.idempotent, 400, "invalid_idempotency_key"),
        (reads_token, 401, "missing_token invalid_token token_expired guests_off"),
        (operation.access is Access.PLAYER, 403, "players_only"),
        (operation.access is Access.OPERATOR, 403, "operators_only"),
        (_admits_operators(operation), 403, "insufficient_scope"),
        *(
            (f"<{p.name}>" in operation.path, *error)
            for p in parameters
            for error in (p.errors or {}).items()
        ),
        ("<" in operation.path, 404, "route_not_found"),
        (operation.body, 408, "request_timeout"),
        (operation.body, 413, "body_too_large"),
        (operation.query or "<" in operation.path, 414, "url_too_long"),
        (reads_headers, 431, "headers_too_large"),
        (operation.body or operation.query, 422, "invalid_request"),
        (operation.idempotent, 422, "idempotency_key_reused"),
        (operation.is_limited, 429, "rate_limited"),
        (operation.path.startswith("/v1"), 503, "store_unavailable"),
        (reads_token, 503, "login_unavailable"),
        *((True, status, names) for status, names in operation.errors.items()),
    ):
        if applies:
            codes[status] += [name for name in names.split() if name not in codes[status]]
    return dict(sorted(codes.items()))


def _admits_operators(operation: Operation) -> bool:
    return operation.access not in (Access.PUBLIC, Access.PLAYER)


def _security(access: Access) -> list[Json]:
    if access is Access.PUBLIC:
        return []
    return [{"bearer": []}, {}] if access is Access.VIEWER else [{"bearer": []}]
