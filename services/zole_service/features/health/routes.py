"""Probes and metrics, for whatever supervises the service."""

import hmac

import flask
from flask import Response
from marshmallow import fields
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from zole.codec import Json
from zole_service.features.health.exposition import metrics_text
from zole_service.features.health.readiness import require_ready
from zole_service.http.authentication import Access
from zole_service.http.fields import Answer, always
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Service")


class Health(Answer):
    status = always(fields.String, "Always `ok`: trouble is a 503.", "ok")


@routes.operation("GET", "/healthz", Access.PUBLIC, answer=Health)
def check_alive(call: Call) -> Json:
    """Whether this process is alive"""
    return {"status": "ok"}


@routes.operation(
    "GET", "/readyz", Access.PUBLIC, answer=Health, errors={503: "store_unavailable not_ready"}
)
def check_ready(call: Call) -> Json:
    """Whether moves can be taken

    Redis takes writes, and a clock and workers for timeouts and bots are running.
    """
    require_ready(call.service)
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
def read_metrics(call: Call) -> Response:
    """Read Prometheus metrics

    The totals of every process. Send the metrics token, or an operator's.
    """
    _admit_scraper(call.service.settings.metrics_token)
    headers = {"Cache-Control": "no-store"}
    return Response(metrics_text(call.service), 200, headers, content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _admit_scraper(token: str | None) -> None:
    given = flask.request.headers.get("Authorization")
    if not (token and given and hmac.compare_digest(given.encode(), f"Bearer {token}".encode())):
        # As any operators' route would, so that guesses at their token are limited here too.
        (operation,) = (each for each in routes.operations if each.path == "/metrics")
        limits = flask.current_app.extensions["zole.rate_limits"]
        limits.admit(flask.request, operation._replace(access=Access.OPERATOR))
