"""Probes and metrics, for whatever supervises the service."""

import hmac

import flask
from flask import Response
from marshmallow import fields
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from zole.codec import Json
from zole_service.features.site.env import HealthEnv
from zole_service.features.site.exposition import metrics_text
from zole_service.features.site.readiness import require_ready
from zole_service.http.callers import Access
from zole_service.http.fields import Answer, always
from zole_service.http.rate_limits import RateLimits
from zole_service.http.routing import Call, Routes, current_parts

routes = Routes(__name__, "Service", HealthEnv)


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
