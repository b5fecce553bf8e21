"""Making a table, and taking and leaving its seats."""

import hmac

from flask import Response

from zole import Rules
from zole.codec import Json
from zole.commands import AddBot, CreateTable, Join, Leave
from zole.game import parse_layouts
from zole.instants import Instant
from zole_service.eventstore.repository import Loaded, Order
from zole_service.features.tables.operator_seating import create_preset_table, seat_bot
from zole_service.features.tables.schemas.seating import NewBot, NewSeat, NewTable
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.seating import door_for, refuse_if_suspended
from zole_service.features.tables.views import invite_code, present_change, require_visible
from zole_service.http.answers import json_response
from zole_service.http.authentication import Access
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Tables")

_AT_THE_DOOR = {
    403: "player_suspended guests_cannot_stake",
    409: "too_many_open_tables",
    422: "stake_too_high",
    503: "player_busy",
}
_HOW_SEATS_ARE_GIVEN = {
    "quick_match": "Quick match alone gives out these seats. Use POST /v1/quick-match.",
    "rematch": "These seats are kept for a rematch. Ask for it at the table before this one.",
}


def door_errors(own: dict[int, str]) -> dict[int, str]:
    """An operation's own error codes, with those of every way of sitting down."""
    return own | {
        status: f"{own.get(status, '')} {codes}" for status, codes in _AT_THE_DOOR.items()
    }


@routes.operation(
    "POST",
    "/v1/tables",
    Access.SIGNED_IN,
    body=NewTable(),
    answer=ViewWithReceipt,
    status=201,
    idempotent=True,
    errors=door_errors({403: "forbidden", 422: "invalid_rules invalid_table"}),
)
def create_table(call: Call) -> Response:
    """Create a table

    A player who creates it sits at seat 0. At an operator's table nobody is seated.
    """
    body = call.body

    def table(now: Instant) -> CreateTable:
        return CreateTable(
            rules=Rules.of(**body.get("rules", {})),
            seats=body["seats"],
            bots=tuple(body.get("bots", ())),
            origin="operator" if call.caller.role == "operator" else "player",
            private=body["private"],
            first_dealer=body.get("first_dealer"),
            preset_deals=parse_layouts(body.get("preset_deals", ())),
            expires_at=door.expiry(now),
        )

    with door_for(call.service, call.caller, body.get("entropy")) as door:
        if body.get("preset_deals"):
            loaded = create_preset_table(door, table, call.request)
        else:
            loaded = door.create(table, call.request)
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
    errors=door_errors(
        {
            409: "table_full seat_taken already_seated seats_reserved table_closed",
            422: "unknown_seat",
        }
    ),
)
def join_table(call: Call, table_id: str) -> Json:
    """Take a seat

    Play starts when the last seat fills.
    """
    invite = (call.body.get("invite") or "").encode()

    def seat(loaded: Loaded) -> Join:
        if not hmac.compare_digest(invite, invite_code(call.service, table_id).encode()):
            require_visible(loaded, call.caller)
        _refuse_if_reserved(loaded, "quick_match", "rematch")
        return Join(call.body.get("seat"))

    with door_for(call.service, call.caller, call.body.get("entropy")) as door:
        loaded = door.join(table_id, seat, call.request)
    return present_change(call.service, loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/bots",
    Access.SIGNED_IN,
    body=NewBot(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors={
        403: "not_seated player_suspended",
        409: "table_full seat_taken seats_reserved needs_length table_closed",
        422: "unknown_seat",
    },
)
def add_bot(call: Call, table_id: str) -> Json:
    """Add a bot

    For a waiting table's own players, and operators. With a bot, it counts toward no balance.
    """

    def order(loaded: Loaded) -> Order:
        require_visible(loaded, call.caller)
        refuse_if_suspended(call.caller)
        _refuse_if_reserved(loaded, "quick_match")
        return Order(AddBot(call.body["level"], call.body.get("seat")), call.caller.actor)

    loaded = seat_bot(call.service, table_id, order, call.body["level"], call.request)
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


def _refuse_if_reserved(loaded: Loaded, *origins: str) -> None:
    origin = loaded.table.created.origin
    if origin in origins and loaded.table.status == "waiting":
        raise ProblemError(409, "seats_reserved", _HOW_SEATS_ARE_GIVEN[origin])
