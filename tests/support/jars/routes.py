"""Making a jar, adding to it, and reading it."""

from marshmallow import Schema, fields

from tests.support.jars.repository import Add, Jars
from zole_service.http.callers import Access
from zole_service.http.fields import EXAMPLE_ID, Answer, always, whole
from zole_service.http.routing import Routes

routes = Routes(__name__, "Jars", Jars)


class Points(Schema):
    points = whole(-100, 100, "What to add.", 1, required=True)


class Total(Answer):
    id = always(fields.String, "The jar's id.", EXAMPLE_ID)
    total = always(fields.Integer, "The sum so far.", 1)


@routes.operation("POST", "/v1/jars", Access.PLAYER, body=Points(), answer=Total, idempotent=True)
def create_jar(call):
    """Start a jar"""
    return _total(call.env.create(lambda _: Add(call.caller.actor, call.body["points"]), call.key))


@routes.operation(
    "POST", "/v1/jars/<jar_id>", Access.PLAYER, body=Points(), answer=Total, idempotent=True
)
def add_to_jar(call, jar_id):
    """Add to a jar"""
    command = Add(call.caller.actor, call.body["points"])
    return _total(call.env.change(jar_id, lambda _: command, call.key))


@routes.operation("GET", "/v1/jars/<jar_id>", Access.VIEWER, answer=Total)
def get_jar(call, jar_id):
    """Read a jar"""
    return _total(call.env.load(jar_id))


def _total(jar):
    return {"id": jar.id, "total": jar.state.total}
