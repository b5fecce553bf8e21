"""Probes and metrics, for whatever supervises the service."""

import hmac

import flask
from flask import Response
from marshmallow import fields
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from zole.codec import Json
from zole_service.features.register import keys as register_keys
from zole_service.features.site.env import HealthEnv
from zole_service.features.site.exposition import metrics_text
from zole_service.http.callers import Access
from zole_service.http.fields import Answer, always
from zole_service.http.rate_limits import RateLimits
from zole_service.http.routing import Call, Routes, current_parts
from zole_service.problems import ProblemError
from zole_service.redis.checks import require_writable
from zole_service.redis.protocol import QueueClient

routes = Routes(__name__, "Service", HealthEnv)
# Not the search worker, which compiles for a while at its first start.
_NEEDED = {"clock": "a clock", "timeouts": "a worker for timeouts", "bots": "a worker for bots"}


class Health(Answer):
    status = always(fields.String, "Always `ok`: trouble is a 503.", "ok")


@routes.operation("GET", "/healthz", Access.PUBLIC, answer=Health, is_limited=False)
def check_alive(call: Call[HealthEnv]) -> Json:
    """Whether this process is alive"""
    return {"status": "ok"}


@routes.operation(
    "GET",
    "/readyz",
    Access.PUBLIC,
    answer=Health,
    is_limited=False,
    errors={503: "store_unavailable not_ready"},
)
def check_ready(call: Call[HealthEnv]) -> Json:
    """Whether moves can be taken

    Redis takes writes, and a clock and workers for timeouts and bots are running.
    """
    require_ready(call.env)
    return {"status": "ok"}


@routes.operation(
    "GET",
    "/metrics",
    Access.PUBLIC,
    answer={"type": "string", "example": 'zole_moves_total{by="player"} 1042.0\n'},
    media_type="text/plain",
    errors={401: "missing_token invalid_token", 403: "operators_only", 503: "store_unavailable"},
    doc={"security": [{"bearer": []}]},
)
def read_metrics(call: Call[HealthEnv]) -> Response:
    """Read Prometheus metrics

    The totals of every process. Send the metrics token, or an operator's.
    """
    _admit_scraper(call.env.settings.metrics_token)
    headers = {"Cache-Control": "no-store"}
    return Response(metrics_text(call.env), 200, headers, content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _admit_scraper(token: str | None) -> None:
    given = flask.request.headers.get("Authorization")
    if not (token and given and hmac.compare_digest(given.encode(), f"Bearer {token}".encode())):
        # As any operators' route would, so that guesses at their token are limited here too.
        operation, _ = routes.operations["read_metrics"]
        current_parts().get(RateLimits).admit(
            flask.request, operation._replace(access=Access.OPERATOR, scope="read")
        )


def require_ready(env: HealthEnv) -> None:
    require_writable(env.redis)
    env.parts.get(QueueClient).ping()
    if env.redis.hget(register_keys.STATE, register_keys.RESTORED):
        detail = "A restore could not read the register. Put its files back and run `zole rebuild`."
        raise ProblemError(503, "not_ready", detail, headers={"Retry-After": "1"})
    alive = env.heartbeats.alive()
    if missing := [role for role in _NEEDED if not alive[role]]:
        detail = f"The service lacks {' and '.join(_NEEDED[role] for role in missing)}."
        raise ProblemError(503, "not_ready", detail, headers={"Retry-After": "1"})
