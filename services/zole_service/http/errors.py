"""Every failure as application/problem+json (RFC 9457)."""

from http import HTTPStatus

import redis
import structlog
from flask import Flask, Response
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from zole import IllegalError, InvalidError, ZoleError
from zole_service.eventstore.errors import DamagedHistoryError, QuarantinedError
from zole_service.http.answers import json_response
from zole_service.http.openapi.error_responses import title_of
from zole_service.http.parsing import body_too_large
from zole_service.problems import ProblemError
from zole_service.redis.replicas import NotDurableError

_log = structlog.get_logger()


def handle_errors(app: Flask) -> None:
    app.register_error_handler(Exception, lambda error: problem_response(as_problem(error)))


def problem_response(problem: ProblemError) -> Response:
    body = {
        "type": "about:blank",
        "title": title_of(problem.status),
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail,
        **problem.members,
    }
    response = json_response(body, problem.status, "application/problem+json")
    response.headers.update(problem.headers)
    return response


def as_problem(error: Exception) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case InvalidError(field=str()):
            least = {} if error.least is None else {"least": error.least}
            errors = [{"field": error.field, "detail": error.detail} | least]
            return ProblemError(422, error.code, error.detail, errors=errors)
        case ZoleError():
            status = {InvalidError: 422, IllegalError: 409}.get(type(error), 403)
            return ProblemError(status, error.code, error.detail)
        case HTTPException():
            return _http_problem(error)
        case redis.RedisError():
            _log.warning("redis_unavailable", error=f"{type(error).__name__}: {error}")
            cause = f" {error}" if isinstance(error, NotDurableError) else ""
            return ProblemError(
                503,
                "store_unavailable",
                "The store cannot be used just now, and a change may or may not have been made. "
                f"Send the same request again, with the same Idempotency-Key.{cause}",
                headers={"Retry-After": "1"},
            )
        case QuarantinedError():
            detail = f"This {error.kind}'s history is damaged, and an operator has set it aside."
            return ProblemError(500, "history_damaged", detail)
        case DamagedHistoryError():
            _log.error(
                "history_damaged", **{error.kind: error.id}, seq=error.seq, finding=error.finding
            )
            detail = f"This {error.kind}'s history cannot be read. An operator can quarantine it."
            return ProblemError(500, "history_damaged", detail)
    _log.error("unexpected_error", exc_info=error)
    return ProblemError(
        500, "internal_error", "The service failed. Try again, or tell its operator."
    )


def _http_problem(error: HTTPException) -> ProblemError:
    if error.code == HTTPStatus.NOT_FOUND:
        return ProblemError(404, "route_not_found", "There is no such route. See /docs.")
    if error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return body_too_large()
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        detail = f"This route takes {allowed}."
        return ProblemError(405, "method_not_allowed", detail, headers={"Allow": allowed})
    code = error.name.lower().replace(" ", "_")
    return ProblemError(error.code or 400, code, error.description or error.name)
