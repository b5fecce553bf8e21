"""Transfers between a wallet and the house: deposits, withdrawals and corrections."""

from collections.abc import Callable
from typing import Literal

from zole.instants import Instant
from zole.rules import MOST_CHIPS
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.ledger import events as e
from zole_service.features.ledger.bookkeeper import REFUSALS, Bookkeeper
from zole_service.features.ledger.deciding import Make, refusal_of, too_high
from zole_service.features.ledger.transfers import PAYMENTS, LoggedAct, Transfer, wallet_of
from zole_service.features.operators.log import LogEntry, OperatorLog
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError


class Cashier:
    """A player's reference keeps its first answer for ever, be it a transfer or a refusal."""

    def __init__(self, bookkeeper: Bookkeeper, log: OperatorLog) -> None:
        self._bookkeeper, self._accounts, self._log = bookkeeper, bookkeeper.accounts, log

    def pay_in_or_out(
        self,
        operator: Actor,
        player: PlayerId,
        kind: Literal["deposit", "withdrawal"],
        chips: int,
        reference: str,
        key: IdempotencyKey | None = None,
    ) -> Instant:
        """Returns when it was made. Credit is for play, so a withdrawal never goes below zero."""
        payment = Transfer(kind, chips if kind == "deposit" else -chips, PAYMENTS, reference)
        step = Make(payment, credit=0, refusal=self._bookkeeper.house.policy().refusal_of(kind))

        def log() -> LogEntry:
            return self._log.record(operator, kind, player=player, chips=chips, reference=reference)

        return self.make(operator, player, step, log, key)

    def make(
        self,
        operator: Actor,
        player: PlayerId,
        step: Make,
        log: Callable[[], LogEntry],
        key: IdempotencyKey | None = None,
    ) -> Instant:
        """Return when the transfer was made, or raise its refusal. It is logged first."""
        own = wallet_of(player)
        if key:  # This refuses a key of another request, before anything is logged.
            self._accounts.take(own, lambda _: (), operator, key)
        answer = self._accounts.answer_to(own, step.transfer)
        if answer is None or (step.force and isinstance(answer.event, e.TransferRefused)):
            step = self._with_refusal(player, step)
            if step.refusal is None:
                entry = log()
                if step.transfer.kind == "correction":
                    act = LoggedAct(operator.id, entry.seq, entry.hash)
                    step = step._replace(transfer=step.transfer._replace(act=act))
            self._accounts.take(own, lambda _: [step], operator, key)
            answer = self._accounts.answer_to(own, step.transfer)
            if answer and isinstance(answer.event, e.TransferRefused):
                self._log_refusal(operator, player, answer.event)
        assert answer is not None
        _require_same(answer.event.transfer, step.transfer)
        if isinstance(refused := answer.event, e.TransferRefused):
            raise ProblemError(409, refused.code, refused.detail, headers=None, **refused.members)
        return int(answer.event.made_at or answer.commit.head.at)

    def _with_refusal(self, player: PlayerId, step: Make) -> Make:
        """The step with the refusal that it would meet now, so that no such act is logged."""
        transfer = step.transfer
        wallet = self._accounts.wallet(player)
        if wallet.available < -transfer.chips:
            wallet = self._bookkeeper.settle_wallet(player)  # A table may have only just closed.
        refusal = refusal_of(wallet, step, self._accounts.now())
        if abs(self._accounts.named(transfer.account).chips - transfer.chips) > MOST_CHIPS:
            refusal = too_high()
        if refusal and step.force:
            raise refusal
        return step._replace(refusal=refusal)

    def _log_refusal(self, operator: Actor, player: PlayerId, refused: e.TransferRefused) -> None:
        kind, chips, _, reference, *_ = refused.transfer
        asked = {"kind": kind, "chips": chips, "reference": reference, "code": refused.code}
        self._log.record(operator, "refuse_transfer", player=player, **asked)
        if refused.code == "insufficient_chips":
            REFUSALS.inc()


def _require_same(first: Transfer, repeat: Transfer) -> None:
    if (first.kind, first.chips, first.table) != (repeat.kind, repeat.chips, repeat.table):
        use = f"a {first.kind} of {abs(first.chips):,} chips"
        raise ProblemError(
            409, "reference_used", f"That reference belongs to {use}. Use a new one."
        )
