"""A tournament's chips: charging fees, and paying the refunds and prizes that its history orders.

A wallet and a tournament cannot be written together, so an entry with a fee takes three writes:

1. The tournament records `fee_requested`, which names the payment.
2. The wallet is charged, once for that name.
3. The tournament records `player_entered`, or else `entry_abandoned`, after which the payment is
   refunded, or barred if it has not been made. The clock abandons an entry that a crash cut short.
"""

import structlog

from zole.tournaments import events as e
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.followers import StreamPosition
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.ledger.bookkeeper import left_to_expiry
from zole_service.features.ledger.cashier import Cashier
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.http.callers import NOBODY, Caller, PlayerId

ACCOUNT_PREFIX = "tournament:"
PAYOUTS = "tournament_payouts"
PAYING_EVENTS = frozenset({"entry_abandoned", "fee_refunded", "prize_awarded"})

_log = structlog.get_logger()


class Treasury:
    """Moves chips between wallets and a tournament's account. Everything here is safe to repeat."""

    def __init__(self, tournaments: Tournaments, cashier: Cashier) -> None:
        self._tournaments, self._cashier = tournaments, cashier

    def charge(
        self, loaded: LoadedTournament, player: str, payment: str, caller: Caller = NOBODY
    ) -> None:
        fee = loaded.state.regulations.entry_fee
        self._cashier.charge_fee(PlayerId(player), ACCOUNT_PREFIX + loaded.id, fee, payment, caller)

    def refund(self, tournament_id: str, player: str, payment: str) -> None:
        self._cashier.refund_fee(PlayerId(player), ACCOUNT_PREFIX + tournament_id, payment)

    def pay_out(self, loaded: LoadedTournament, *, reread: bool = False) -> bool:
        """Make the payments that are owed. False if one must wait for a wallet to be repaired."""
        if not loaded.state.regulations.entry_fee:
            return True
        position = StreamPosition(self._tournaments.client, ScheduledTask(loaded.id, PAYOUTS, 0))
        after, is_paid = 0 if reread else position.read(), True
        for commit in self._tournaments.streams.commits(loaded.id, loaded.head.seq, after):
            for _, event in commit.events(PAYING_EVENTS):
                try:
                    self._pay(loaded.id, event)
                except UNREADABLE as error:
                    _log.error("payout_delayed", tournament=loaded.id, finding=str(error))
                    is_paid = False
        if is_paid:
            position.save(loaded.head.seq, is_over=loaded.state.ended_at is not None)
        return is_paid

    def refund_now(self, loaded: LoadedTournament) -> None:
        """So that a balance is right once the request is answered. A job does it in any case."""
        with left_to_expiry():
            self.pay_out(loaded)

    def _pay(self, tournament_id: str, event: e.Event) -> None:
        if isinstance(event, e.PrizeAwarded):
            account, reference = ACCOUNT_PREFIX + tournament_id, f"place {event.place}"
            self._cashier.pay_prize(PlayerId(event.player), account, event.chips, reference)
        elif isinstance(event, e.FeeRefunded | e.EntryAbandoned):
            self.refund(tournament_id, event.player, event.payment)
