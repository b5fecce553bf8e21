"""One operation in OpenAPI's terms."""

import re
from collections import defaultdict
from http import HTTPStatus
from typing import NamedTuple

from marshmallow import Schema

from zole.codec import Json
from zole_service.api.auth import Access
from zole_service.api.parsing import MAX_KEY_LENGTH
from zole_service.api.schemas.problems import Problem


class Operation(NamedTuple):
    name: str
    method: str
    path: str
    access: Access
    status: int
    answer: type[Schema] | Json | None
    media_type: str
    body: Schema | None
    query: Schema | None
    idempotent: bool
    errors: dict[int, str]  # Codes, separated by spaces.

    @property
    def is_limited(self) -> bool:
        """Probes are not, or a flood from the proxy's address would take the service out."""
        return self.path.startswith("/v1/")


_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "Makes a retry safe: for at least 24 hours, a repeat of an accepted request "
    "gets the same status and changes nothing.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
    "example": "5c1e0f0a-7a52-4a0e-9d0b-3f6f1c1f2a11",
}


def describe_operation(operation: Operation) -> Json:
    answer: Json = {"description": HTTPStatus(operation.status).phrase}
    if operation.answer is not None:
        answer["content"] = {operation.media_type: {"schema": operation.answer}}
    described: Json = {
        "operationId": re.sub(r"_(\w)", lambda found: found[1].upper(), operation.name),
        "security": _security(operation.access),
        "responses": {str(operation.status): answer} | _errors(operation),
        "parameters": [{"in": "query", "schema": type(operation.query)}] if operation.query else [],
    }
    if operation.idempotent:
        described["parameters"].append(_IDEMPOTENCY_KEY)
    if (body := operation.body) is not None:
        described["requestBody"] = {
            "required": any(field.required for field in body.fields.values()),
            "content": {"application/json": {"schema": getattr(body, "component", type(body))}},
        }
    return described


def _security(access: Access) -> list[Json]:
    if access is Access.PUBLIC:
        return []
    return [{"bearer": []}, {}] if access is Access.VIEWER else [{"bearer": []}]


def _errors(operation: Operation) -> Json:
    codes: dict[int, list[str]] = defaultdict(list)
    for applies, status, names in (
        (operation.body, 400, "invalid_json nested_too_deeply"),
        (operation.idempotent, 400, "invalid_idempotency_key"),
        (operation.access is not Access.PUBLIC, 401, "missing_token invalid_token"),
        (operation.access is Access.PLAYER, 403, "players_only"),
        (operation.access is Access.OPERATOR, 403, "operators_only"),
        ("<table_id>" in operation.path, 404, "table_not_found"),
        (operation.body, 413, "body_too_large"),
        (operation.body or operation.query, 422, "invalid_request"),
        (operation.idempotent, 422, "idempotency_key_reused"),
        (operation.path.startswith("/v1"), 503, "store_unavailable"),
        *((True, status, names) for status, names in operation.errors.items()),
    ):
        if applies:
            codes[status] += names.split()
    return {
        str(status): {
            "description": ", ".join(f"`{code}`" for code in codes[status]),
            "content": {"application/problem+json": {"schema": Problem}},
        }
        for status in sorted(codes)
    }
