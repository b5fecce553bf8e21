"""Moving chips between a wallet and a house account: deposits, withdrawals, fees and prizes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.deciding import Bar, Move, Step, decide
from zole_service.features.ledger.events import ChipsMoved
from zole_service.features.ledger.state import Wallet
from zole_service.features.operators.log import OperatorLog
from zole_service.http.callers import NOBODY, Caller, PlayerId

PAYMENTS_ACCOUNT = "house:payments"


class Cashier:
    """Each transfer is made once for its player and reference, so every call is safe to repeat.

    A repeat with another amount gets 409 `reference_used`. `account` names the other side, such as
    `tournament:<id>`, and each account has references of its own.
    """

    def __init__(self, bookkeeper: Bookkeeper, log: OperatorLog) -> None:
        self._bookkeeper, self._wallets, self._log = bookkeeper, bookkeeper.wallets, log

    def pay_in_or_out(
        self,
        operator: Actor,
        player: PlayerId,
        kind: Literal["deposit", "withdrawal"],
        chips: int,
        reference: str,
        key: IdempotencyKey | None = None,
    ) -> Wallet:
        """It is logged first. Credit is for play, so a withdrawal never goes below zero."""
        signed = chips if kind == "deposit" else -chips
        payment = ChipsMoved(payment_key(reference), kind, signed, PAYMENTS_ACCOUNT, reference)
        step = Move(payment, credit_limit=0)
        is_logged = False

        def logged(wallet: Wallet) -> list[Step]:
            nonlocal is_logged
            if payment.key not in wallet.transfers:
                self._bookkeeper.house.policy().require_payments_open(kind)
            if decide(wallet, step) and not is_logged:
                self._log.record(operator, kind, player=player, chips=chips, reference=reference)
                is_logged = True
            return [step]

        self._bookkeeper.follow_log(player)
        return self._bookkeeper.spend(
            player, lambda: self._wallets.update(player, logged, operator, key)
        )

    def charge_fee(
        self, player: PlayerId, account: str, chips: int, reference: str, caller: Caller = NOBODY
    ) -> None:
        """Within the credit limit, or 409 `insufficient_chips`."""
        fee = ChipsMoved(f"{account} fee {reference}", "fee", -chips, account, reference)
        step, by = Move(fee, self._bookkeeper.credit_of(player, caller)), Actor("player", player)
        self._bookkeeper.spend(player, lambda: self._wallets.update(player, lambda _: [step], by))

    def refund_fee(self, player: PlayerId, account: str, reference: str) -> None:
        """Give the fee back. If it was never charged, a charge that comes late is refused."""
        key = f"{account} fee {reference}"

        def steps(wallet: Wallet) -> Iterator[Step]:
            if charged := wallet.transfers.get(key):
                fee, own_key = charged.moved, f"{account} refund {reference}"
                yield Move(replace(fee, key=own_key, kind="refund", chips=-fee.chips))
            else:
                yield Bar(key)

        self._wallets.update(player, steps)

    def pay_prize(self, player: PlayerId, account: str, chips: int, reference: str) -> None:
        prize = ChipsMoved(f"{account} prize {reference}", "prize", chips, account, reference)
        self._wallets.update(player, lambda _: [Move(prize)])

    def transfers_with(self, player: PlayerId, account: str) -> list[ChipsMoved]:
        """All that has moved between the player and the account, oldest first."""
        made = self._wallets.of(player).made_transfers()
        return [each.moved for each in made if each.moved.account == account]


def payment_key(reference: str) -> str:
    """Deposits and withdrawals share their references."""
    return f"{PAYMENTS_ACCOUNT} {reference}"
