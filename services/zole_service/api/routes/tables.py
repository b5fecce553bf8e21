"""Making a table, and taking and leaving its seats."""

import hmac

from flask import Response

from zole import Rules
from zole.codec import Json
from zole.commands import CreateTable, Join, Leave
from zole.game import parse_layouts
from zole.instants import Instant
from zole_service.api.answers import json_response
from zole_service.api.auth import Access
from zole_service.api.presenting import invite_code, present_change, require_visible
from zole_service.api.routing import Call, Routes
from zole_service.api.schemas.tables import NewSeat, NewTable
from zole_service.api.schemas.views import ViewWithReceipt
from zole_service.problems import ProblemError
from zole_service.store.tables import Loaded, Order

routes = Routes(__name__, "Tables")


@routes.operation(
    "POST",
    "/v1/tables",
    Access.SIGNED_IN,
    body=NewTable(),
    answer=ViewWithReceipt,
    status=201,
    idempotent=True,
    errors={403: "forbidden", 422: "invalid_rules invalid_table stake_too_high"},
)
def create_table(call: Call) -> Response:
    """Create a table

    A player who creates it sits at seat 0. At an operator's table nobody is seated.
    """
    body, settings = call.body, call.service.settings

    def order(now: Instant) -> Order:
        rules = Rules.of(**body.get("rules", {}))
        if rules.stake > settings.max_stake:
            detail = f"rules.stake must be at most {settings.max_stake} on this service."
            raise ProblemError(422, "stake_too_high", detail)
        create = CreateTable(
            rules=rules,
            seats=body["seats"],
            bots=tuple(body.get("bots", ())),
            origin="operator" if call.caller.role == "operator" else "player",
            private=body["private"],
            first_dealer=body.get("first_dealer"),
            preset_deals=parse_layouts(body.get("preset_deals", ())),
            expires_at=now + settings.waiting_seconds * 1000,
        )
        return Order(create, call.caller.actor, body.get("entropy"))

    loaded = call.service.tables.create(order, call.request)
    response = json_response(present_change(call.service, loaded, call.caller), 201)
    response.headers["Location"] = f"/v1/tables/{loaded.id}"
    return response


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/seats",
    Access.PLAYER,
    body=NewSeat(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors={409: "table_full seat_taken already_seated table_closed", 422: "unknown_seat"},
)
def join_table(call: Call, table_id: str) -> Json:
    """Take a seat

    Play starts when the last seat fills.
    """
    invite = call.body.get("invite", "").encode()

    def order(loaded: Loaded) -> Order:
        if not hmac.compare_digest(invite, invite_code(call.service, table_id).encode()):
            require_visible(loaded, call.caller)
        return Order(Join(call.body.get("seat")), call.caller.actor, call.body.get("entropy"))

    loaded = call.service.tables.change(table_id, order, call.request)
    return present_change(call.service, loaded, call.caller)


@routes.operation(
    "DELETE",
    "/v1/tables/<table_id>/seats/me",
    Access.PLAYER,
    answer=ViewWithReceipt,
    idempotent=True,
    errors={403: "not_seated", 409: "table_closed"},
)
def leave_table(call: Call, table_id: str) -> Json:
    """Leave

    Before play the seat is freed. In play it is away for good, and stays on your account.
    """

    def order(loaded: Loaded) -> Order:
        require_visible(loaded, call.caller)
        return Order(Leave(), call.caller.actor)

    loaded = call.service.tables.change(table_id, order, call.request)
    return present_change(call.service, loaded, call.caller)
