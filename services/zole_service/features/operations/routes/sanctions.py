"""Operators suspend or mute a player, or freeze their wallet, and lift each again."""

from collections.abc import Callable

from marshmallow import Schema

from zole.codec import Json
from zole_service.features.operations import sanctions
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.sanction_log import Sanction
from zole_service.features.operations.schemas.interventions import (
    Freeze,
    Intervention,
    Mute,
    NewSanction,
    Suspension,
)
from zole_service.http.callers import Access, PlayerId
from zole_service.http.routing import Call, Handler, Routes
from zole_service.http.scopes import Scope

routes = Routes(__name__, "Moderation", OperationsEnv)


def _on_player(
    verb: str, body: type[Schema], answer: type[Schema], *other_scopes: Scope
) -> Callable[[Handler], Handler]:
    return routes.operation(
        "POST",
        f"/v1/operator/players/<player_id>/{verb}",
        Access.OPERATOR,
        scope=("moderate", *other_scopes),
        body=body(),
        answer=answer,
        idempotent=True,
        errors={404: "player_not_found", 503: "operator_log_busy"},
    )


@_on_player("suspend", NewSanction, Suspension, "intervene")
def suspend_player(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Suspend a player

    They can no longer sit down or move, and they leave the leaderboards and every waiting table.
    Their seats in play stay on their account, and the clock plays them, so pause or close the
    tables in `open_tables` if it should not.
    """
    return _impose(call, player_id, "suspension")


@_on_player("reinstate", Intervention, Suspension, "intervene")
def reinstate_player(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Lift a player's suspension"""
    return _lift(call, player_id, "suspension")


@_on_player("mute", NewSanction, Mute)
def mute_player(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Mute a player

    They play on, but cannot chat, change their name or create a tournament, and the names of their
    tournaments are hidden. It replaces any earlier mute.
    """
    return _impose(call, player_id, "mute")


@_on_player("unmute", Intervention, Mute)
def unmute_player(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Lift a player's mute"""
    return _lift(call, player_id, "mute")


@_on_player("freeze", NewSanction, Freeze, "chips")
def freeze_wallet(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Freeze a player's wallet

    It pays nothing out, takes no deposit and stakes nothing. The player leaves staked tables that
    wait and paid tournaments that have not begun. Their other staked tables end after the deal in
    hand. Results, corrections and reversals still reach the wallet.
    """
    return _impose(call, player_id, "freeze")


@_on_player("unfreeze", Intervention, Freeze, "chips")
def unfreeze_wallet(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Unfreeze a player's wallet"""
    return _lift(call, player_id, "freeze")


def _impose(call: Call[OperationsEnv], player: PlayerId, sanction: Sanction) -> Json:
    why, end = Justification.of(call.body), {x: call.body.get(x) for x in ("minutes", "until")}
    return sanctions.impose(call.env, call.caller.actor, player, sanction, why, call.key, **end)


def _lift(call: Call[OperationsEnv], player: PlayerId, sanction: Sanction) -> Json:
    why = Justification.of(call.body)
    return sanctions.lift(call.env, call.caller.actor, player, sanction, why, call.key)
