"""Errors in the OpenAPI document: one shared response a status, with each operation's codes."""

from http import HTTPStatus

from zole.codec import Json

# Spelled out, since Python's own phrases change between its releases.
_SHARED = {
    400: ("BadRequest", "invalid_json", "The body is not valid JSON in UTF-8."),
    401: ("Unauthorized", "invalid_token", "That token is not valid. Sign in again."),
    403: ("Forbidden", "operators_only", "This route needs an operator's token."),
    404: ("NotFound", "table_not_found", "There is no such table. Check its id."),
    408: ("TimedOut", "request_timeout", "The body did not arrive in time."),
    409: ("Conflict", "not_your_turn", "It is seat 1's turn, not yours."),
    413: ("TooLarge", "body_too_large", "The body is too large. Send at most 64 KiB."),
    414: ("UrlTooLong", "url_too_long", "The URL is too long."),
    422: ("Unprocessable", "invalid_request", "name: Must have at least one visible character."),
    429: ("TooMany", "rate_limited", "Too many requests. Try again in 1 s."),
    431: ("HeadersTooLarge", "headers_too_large", "The headers are too large."),
    500: ("Failed", "history_damaged", "This table's stored history fails its checks."),
    503: ("Unavailable", "store_unavailable", "The store cannot be used just now."),
}
_TITLES = {413: "Content Too Large", 414: "URI Too Long", 422: "Unprocessable Content"}
_RETRY_AFTER = {"description": "How many seconds to wait.", "schema": {"type": "integer"}}


def title_of(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


def error_response(status: int, codes: list[str]) -> Json:
    return {
        "$ref": f"#/components/responses/{_SHARED[status][0]}",
        "description": ", ".join(f"`{code}`" for code in codes),
    }


def shared_error_responses(statuses: set[int]) -> Json:
    responses = {}
    for status in sorted(statuses):
        name, code, detail = _SHARED[status]
        example = {"type": "about:blank", "title": title_of(status), "status": status}
        content = {
            "schema": {"$ref": "#/components/schemas/Problem"},
            "example": example | {"code": code, "detail": detail},
        }
        responses[name] = {
            "description": title_of(status),
            **({"headers": {"Retry-After": _RETRY_AFTER}} if status in (429, 503) else {}),
            "content": {"application/problem+json": content},
        }
    return responses
