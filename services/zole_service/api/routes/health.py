"""Probes for whatever supervises the service."""

from marshmallow import fields

from zole.codec import Json
from zole_service.api.auth import Access
from zole_service.api.routing import Call, Routes
from zole_service.api.schemas.fields import Answer, always

routes = Routes(__name__, "Service")


class Health(Answer):
    status = always(fields.String, "Always `ok`: trouble is a 503.", "ok")


@routes.operation("GET", "/healthz", Access.PUBLIC, answer=Health)
def check_alive(call: Call) -> Json:
    """Whether this process is alive"""
    return {"status": "ok"}


@routes.operation("GET", "/readyz", Access.PUBLIC, answer=Health, errors={503: "store_unavailable"})
def check_ready(call: Call) -> Json:
    """Whether moves can be taken"""
    call.service.redis.ping()
    return {"status": "ok"}
