"""A short way in for the operations that are most requests: moves and views.

It runs the same operation, with the same checks, and skips only Flask's routing and contexts, and
for a move its response object too.
"""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

import orjson
from flask import Flask, Request, Response

from zole_service.feature_list import Features
from zole_service.http.browsers import SECURITY_HEADERS
from zole_service.http.errors import as_problem, problem_response
from zole_service.http.operation import Operation
from zole_service.http.request_log import OPERATION_KEY
from zole_service.http.routing import Handler, Routes, run_operation
from zole_service.http.settings import HttpSettings
from zole_service.parts import Parts

_HEADERS = (("Content-Type", "application/json"), ("Cache-Control", "no-store"), *SECURITY_HEADERS)


class FastPath:
    """WSGI middleware that serves the operations marked `fast` itself."""

    def __init__(self, app: Flask, parts: Parts) -> None:
        self._app, self._flask, self._parts = app, app.wsgi_app, parts
        self._has_cors = bool(parts.get(HttpSettings).cors_origins)
        self._routes = [
            (re.compile(re.sub(r"<\w+>", "([0-9a-f]{20})", operation.path)), operation, handler)
            for routes in parts.get(Features).collect("routes", Routes)
            for operation, handler in routes.operations.values()
            if operation.fast
        ]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        if (path.endswith("/") or path.startswith("//")) and path.lstrip("/").startswith("v1/"):
            environ["PATH_INFO"] = (
                f"/{path.strip('/')}"  # As joining a base URL and a path leaves it.
            )
        if not (self._has_cors and "HTTP_ORIGIN" in environ):
            for pattern, operation, handler in self._routes:
                if environ["REQUEST_METHOD"] == operation.method and (
                    ids := pattern.fullmatch(environ["PATH_INFO"])
                ):
                    return self._answer(environ, start_response, operation, handler, ids.groups())
        return self._flask(environ, start_response)

    def _answer(
        self,
        environ: WSGIEnvironment,
        start_response: StartResponse,
        operation: Operation,
        handler: Handler,
        ids: tuple[str, ...],
    ) -> Iterable[bytes]:
        environ[OPERATION_KEY] = operation.name
        request = Request(environ, populate_request=False)
        request.max_content_length = self._app.config["MAX_CONTENT_LENGTH"]
        try:
            answer = run_operation(self._parts, request, operation, lambda c: handler(c, *ids))
            if not isinstance(answer, Response):
                body = orjson.dumps(answer)
                start_response("200 OK", [*_HEADERS, ("Content-Length", str(len(body)))])
                return [body]
        except Exception as error:  # noqa: BLE001
            answer = problem_response(as_problem(error))
        start_response(answer.status, [*answer.get_wsgi_headers(environ), *SECURITY_HEADERS])
        return answer.get_app_iter(environ)
