"""Each request gets an id, a line in the log, and a place in the metrics."""

import os
import re
import time
from collections.abc import Iterable
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from structlog.contextvars import bind_contextvars, reset_contextvars

from zole_service.logs import log_plainly
from zole_service.metrics import REQUEST_SECONDS, REQUESTS

_GIVEN_ID = re.compile(r"[\w.:=-]{1,100}", re.ASCII)
_PROBES = frozenset({"check_alive", "check_ready", "read_metrics"})


class RequestLog:
    """Middleware that logs and counts requests.

    It names the operation and never the path, the query or the body, which hold secrets. Of the ids
    in a path, it gives those of the `kinds` of aggregate.
    """

    def __init__(self, app: WSGIApplication, logs_successes: bool, kinds: list[str]) -> None:
        self._app, self._logs_successes = app, logs_successes
        self._subject = re.compile(rf"/({'|'.join(kinds)})s/([0-9a-f]{{20}})(?:/|$)")

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = time.perf_counter()
        given = environ.get("HTTP_X_REQUEST_ID")
        ids = {"request": given if given and _GIVEN_ID.fullmatch(given) else os.urandom(8).hex()}
        if subject := self._subject.search(environ.get("PATH_INFO", "")):
            ids[subject[1]] = subject[2]

        def respond(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            rule = getattr(environ.get("werkzeug.request"), "url_rule", None)
            operation = rule.endpoint.rpartition(".")[2] if rule else "unknown"
            self._record(ids, operation, int(status[:3]), time.perf_counter() - started)
            return start_response(status, [*headers, ("X-Request-Id", ids["request"])], *error)

        bound = bind_contextvars(**ids)
        try:
            return self._app(environ, respond)
        finally:
            reset_contextvars(**bound)

    def _record(self, ids: dict[str, str], operation: str, status: int, seconds: float) -> None:
        answered, latency = _series(operation, status)
        answered.inc()
        latency.observe(seconds)
        if operation not in _PROBES and (self._logs_successes or status >= 500):
            log_plainly(
                "request", operation=operation, status=status, ms=round(seconds * 1000, 1), **ids
            )


@cache
def _series(operation: str, status: int) -> tuple[Any, Any]:
    return REQUESTS.labels(operation, status), REQUEST_SECONDS.labels(operation)
