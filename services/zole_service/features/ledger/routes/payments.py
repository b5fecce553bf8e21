"""Deposits and withdrawals, which an operator's payment system makes."""

from collections.abc import Callable
from typing import Literal

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.schemas import NewPayment, Payment
from zole_service.http.callers import Access, PlayerId
from zole_service.http.routing import Call, Handler, Routes

routes = Routes(__name__, "Chips", LedgerEnv)


def _payments(name: str, conflict: str) -> Callable[[Handler], Handler]:
    return routes.operation(
        "POST",
        f"/v1/operator/players/<player_id>/{name}",
        Access.OPERATOR,
        scope="chips",
        body=NewPayment(),
        answer=Payment,
        status=201,
        idempotent=True,
        errors={
            404: "player_not_found",
            409: f"reference_used credit_unlimited wallet_frozen {conflict}",
            503: "wallet_busy operator_log_busy",
        },
    )


@_payments("deposits", "balance_too_high player_excluded deposit_limit_reached")
def create_deposit(call: Call[LedgerEnv], player_id: PlayerId) -> Json:
    """Deposit chips

    It is safe to repeat for ever: the same `reference` and `chips` get their first answer again.
    """
    return _pay(call, player_id, "deposit")


@_payments("withdrawals", "insufficient_chips balance_too_high withdrawals_closed")
def create_withdrawal(call: Call[LedgerEnv], player_id: PlayerId) -> Json:
    """Withdraw chips

    Only `available` chips can be withdrawn, never held ones or credit. Pay the money out after the
    201. A reference keeps its first answer, so after a 409 use a new one.
    """
    return _pay(call, player_id, "withdrawal")


def _pay(call: Call[LedgerEnv], player: PlayerId, kind: Literal["deposit", "withdrawal"]) -> Json:
    call.env.lookup.require(player)
    chips, reference = call.body["chips"], call.body["reference"].strip()
    at = call.env.cashier.pay_in_or_out(call.caller.actor, player, kind, chips, reference, call.key)
    wallet = call.env.accounts.wallet(player)
    asked = {"player": player, "kind": kind, "chips": chips, "reference": reference}
    return asked | {
        "at": format_instant(at),
        "balance": wallet.chips,
        "available": wallet.available,
    }
