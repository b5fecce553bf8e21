"""Answers to requests that never reach the application, in the same form as its own."""

from http import HTTPStatus

from gunicorn.http import errors

from zole_service.http.browsers import headers_for_unread_requests
from zole_service.http.errors import as_problem, problem_response
from zole_service.metrics import REQUESTS
from zole_service.problems import ProblemError


def refusal(error: Exception, cors_origins: str | None) -> bytes:
    """A whole HTTP response."""
    problem = _problem(error)
    response = problem_response(problem)
    response.headers.extend(headers_for_unread_requests(cors_origins))
    REQUESTS.labels("unknown", problem.status).inc()
    lines = [
        f"HTTP/1.1 {problem.status} {HTTPStatus(problem.status).phrase}",
        "Connection: close",
        *(f"{name}: {value}" for name, value in response.headers),
    ]
    return "\r\n".join([*lines, "", ""]).encode() + response.get_data()


def _problem(error: Exception) -> ProblemError:
    """No detail quotes the request, whose line or headers may hold a token."""
    if isinstance(error, errors.LimitRequestLine):
        return ProblemError(414, "url_too_long", "The URL is too long. Keep it under 4,000 bytes.")
    if isinstance(error, errors.LimitRequestHeaders):
        detail = "The headers are too large. Send at most 100, each under 8,000 bytes."
        return ProblemError(431, "headers_too_large", detail)
    if isinstance(error, errors.InvalidHeader | errors.InvalidHeaderName | errors.ObsoleteFolding):
        detail = "A header is malformed, repeated or at odds with another. Check the headers."
        return ProblemError(400, "invalid_http", detail)
    if type(error).__module__ == errors.__name__:
        detail = "This is not valid HTTP/1.1. Check the first line, and how the body is framed."
        return ProblemError(400, "invalid_http", detail)
    return as_problem(error)
