"""A short way in for moves, which are most requests.

It runs the same operation, with the same checks, and skips only Flask's routing, contexts and
response object: a quarter of a move's CPU.
"""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

import orjson
from flask import Flask, Request

from zole_service.features.moves.routes import actions
from zole_service.http.browsers import SECURITY_HEADERS
from zole_service.http.errors import as_problem, problem_response
from zole_service.http.request_log import OPERATION_KEY
from zole_service.http.routing import admit

_PATH = re.compile(r"/v1/tables/([0-9a-f]{20})/actions")
_HEADERS = (("Content-Type", "application/json"), ("Cache-Control", "no-store"), *SECURITY_HEADERS)


class Express:
    def __init__(self, app: Flask) -> None:
        self._app, self._flask = app, app.wsgi_app
        self._has_cors = bool(app.extensions["zole.service"].settings.cors_origins)
        (self._operation,) = actions.routes.operations

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        move = environ["REQUEST_METHOD"] == "POST" and _PATH.fullmatch(environ["PATH_INFO"])
        if not move or (self._has_cors and "HTTP_ORIGIN" in environ):
            return self._flask(environ, start_response)
        environ[OPERATION_KEY] = self._operation.name
        request = Request(environ, populate_request=False)
        request.max_content_length = self._app.config["MAX_CONTENT_LENGTH"]
        try:
            call = admit(self._app, request, self._operation)
            body = orjson.dumps(actions.send_action(call, move[1]))
        except Exception as error:  # noqa: BLE001
            response = problem_response(as_problem(error))
            response.headers.extend(SECURITY_HEADERS)
            return response(environ, start_response)
        start_response("200 OK", [*_HEADERS, ("Content-Length", str(len(body)))])
        return [body]
