"""Reading and verifying the operator log."""

from itertools import islice

from zole.codec import Json
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.log_check import verify_log
from zole_service.features.operations.schemas.interventions import (
    LogCheckQuery,
    LogPage,
    LogQuery,
    LogVerification,
)
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Operator", OperationsEnv)


@routes.operation(
    "GET", "/v1/operator/log", Access.OPERATOR, scope="read", query=LogQuery(), answer=LogPage
)
def get_operator_log(call: Call[OperationsEnv]) -> Json:
    """List the operator log"""
    query = call.query
    filters = {name: query.get(name) for name in ("table", "player", "action", "since", "until")}
    found = call.env.log.entries(query["after"], **filters)
    page = [entry.line() for entry in islice(found, query["limit"])]
    return {"entries": page, "next": page[-1]["seq"] if page else query["after"]}


@routes.operation(
    "GET",
    "/v1/operator/log/verification",
    Access.OPERATOR,
    scope="read",
    query=LogCheckQuery(),
    answer=LogVerification,
)
def verify_operator_log(call: Call[OperationsEnv]) -> Json:
    """Verify the operator log"""
    return verify_log(call.env, call.query.get("head")).as_json()
