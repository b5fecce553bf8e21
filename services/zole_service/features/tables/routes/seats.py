"""Making a table, and taking and leaving its seats."""

from flask import Response

from zole import Rules
from zole.commands import AddBot, CreateTable, Join, Leave
from zole.game import parse_layouts
from zole.instants import Instant
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.operator_seating import create_preset_table, seat_bot
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.schemas.seating import (
    NEW_TABLES,
    NewBot,
    NewSeat,
    NewTable,
    NewTopUp,
    seating_errors,
)
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.seat_plan import plan_of
from zole_service.features.tables.seating import refuse_if_suspended, seating_for
from zole_service.features.tables.view_types import TableView
from zole_service.http.answers import json_response
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Tables", TablesEnv)

_HOW_SEATS_ARE_GIVEN = {
    "quick_match": "Quick match alone gives out these seats. Use POST /v1/quick-match.",
    "rematch": "These seats are kept for a rematch. Ask for it at the table before this one.",
}


@routes.operation(
    "POST",
    "/v1/tables",
    Access.SIGNED_IN,
    scope="intervene",
    body=NewTable(),
    answer=ViewWithReceipt,
    status=201,
    idempotent=True,
    quota=NEW_TABLES,
    errors=seating_errors({403: "forbidden", 422: "invalid_rules invalid_table"}),
)
def create_table(call: Call[TablesEnv]) -> Response:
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
            expires_at=seating.expiry(now),
        )

    with seating_for(call.env, call.caller, body) as seating:
        if body.get("preset_deals"):
            loaded = create_preset_table(seating, table, call.key)
        else:
            loaded = seating.create(table, call.key)
    response = json_response(call.env.views.change(loaded, call.caller), 201)
    response.headers["Location"] = f"/v1/tables/{loaded.id}"
    return response


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/seats",
    Access.PLAYER,
    body=NewSeat(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors=seating_errors(
        {
            403: "removed_by_host",
            409: "table_full seat_taken already_seated seats_reserved table_closed",
            422: "unknown_seat",
        }
    ),
)
def join_table(call: Call[TablesEnv], table_id: TableId) -> TableView:
    """Take a seat

    Play starts when the last seat fills.
    """
    env, player = call.env, call.caller.player_id

    def seat(loaded: Loaded) -> Join:
        plan = plan_of(env.hooks, loaded)
        if not (player in plan.invited or env.views.is_invite(table_id, call.body.get("invite"))):
            loaded.require_visible(call.caller)
        if player in plan.invited and loaded.table.created.origin == "rematch":
            return Join(plan.invited[player])
        _refuse_if_reserved(loaded, "quick_match", "rematch")
        return Join(plan.seat_for(loaded.table, player, call.body.get("seat")))

    with seating_for(call.env, call.caller, call.body) as seating:
        loaded = seating.join(table_id, seat, call.key)
    return call.env.views.change(loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/bots",
    Access.SIGNED_IN,
    scope="intervene",
    body=NewBot(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors={
        403: "not_seated player_suspended",
        409: "table_full seat_taken seats_reserved needs_length table_closed",
        422: "unknown_seat",
    },
)
def add_bot(call: Call[TablesEnv], table_id: TableId) -> TableView:
    """Add a bot

    For a waiting table's own players, and operators. With a bot, it counts toward no balance.
    """

    def request(loaded: Loaded) -> CommandRequest:
        loaded.require_visible(call.caller)
        refuse_if_suspended(call.caller)
        _refuse_if_reserved(loaded, "quick_match")
        seat, plan = call.body.get("seat"), plan_of(call.env.hooks, loaded)
        if loaded.table.created.origin != "rematch":
            seat = plan.seat_for(loaded.table, None, seat)
        elif seat is None:  # Those who have accepted may give up waiting, and play with a bot.
            seat = plan.least_wanted(loaded.table)
        return CommandRequest(AddBot(call.body["level"], seat), call.caller.actor)

    loaded = seat_bot(call.env, call.caller.actor, table_id, request, call.body["level"], call.key)
    return call.env.views.change(loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/top-ups",
    Access.PLAYER,
    body=NewTopUp(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors={
        403: "not_seated player_suspended player_excluded wallet_frozen",
        409: "insufficient_chips loss_limit_reached no_buy_in table_waiting table_closed",
        422: "invalid_top_up",
        503: "player_busy wallet_busy",
    },
)
def top_up(call: Call[TablesEnv], table_id: TableId) -> TableView:
    """Top up

    Bring more of your chips to your seat, at any time in play. They are held until the table
    closes. If the table was waiting for them, as its `top_up` shows, the next deal begins.
    """
    with seating_for(call.env, call.caller) as seating:
        loaded = seating.top_up(table_id, call.body["chips"], call.key)
    return call.env.views.change(loaded, call.caller)


@routes.operation(
    "DELETE",
    "/v1/tables/<table_id>/seats/me",
    Access.PLAYER,
    answer=ViewWithReceipt,
    idempotent=True,
    errors={403: "not_seated", 409: "table_closed"},
)
def leave_table(call: Call[TablesEnv], table_id: TableId) -> TableView:
    """Leave

    Before play the seat is freed. In play it is away for good, and stays on your account.
    """

    def request(loaded: Loaded) -> CommandRequest:
        loaded.require_visible(call.caller)
        return CommandRequest(Leave(), call.caller.actor)

    loaded = call.env.tables.change(table_id, request, call.key)
    return call.env.views.change(loaded, call.caller)


def _refuse_if_reserved(loaded: Loaded, *origins: str) -> None:
    origin = loaded.table.created.origin
    if origin in origins and loaded.table.status == "waiting":
        raise ProblemError(409, "seats_reserved", _HOW_SEATS_ARE_GIVEN[origin])
