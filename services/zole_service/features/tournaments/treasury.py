"""The transfers that a tournament's history orders: fees into its pool, refunds and prizes out."""

from collections.abc import Iterator
from contextlib import AbstractContextManager

from zole.tournaments import events as e
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.transfers import Transfer, pool_of, wallet_of
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.http.callers import Caller, PlayerId

PAYING = frozenset({"player_entered", "fee_refunded", "prize_awarded"})


class Treasury:
    """The pool is an account, so it pays no more than it took, whatever its tournament says."""

    def __init__(self, tournaments: Tournaments, bookkeeper: Bookkeeper) -> None:
        self._tournaments, self._bookkeeper = tournaments, bookkeeper
        self._accounts = bookkeeper.accounts

    def reserve_fee(self, loaded: LoadedTournament, caller: Caller) -> str:
        """Returns the name of the payment. Call it inside `settling`."""
        fee = {caller.player_id: loaded.state.regulations.entry_fee}
        return self._bookkeeper.reserve(pool_of(loaded.id), fee, caller)

    def settling(self, tournament_id: str, players: list[PlayerId]) -> AbstractContextManager[None]:
        return self._bookkeeper.settling(pool_of(tournament_id), players)

    def settle_now(self, loaded: LoadedTournament, players: list[PlayerId]) -> None:
        """So that their balances are right once the request is answered."""
        with self.settling(loaded.id, players if loaded.state.regulations.entry_fee else []):
            pass

    def post(self, loaded: LoadedTournament) -> None:
        """Bring the pool up to this state of the tournament. It is safe to repeat."""
        if not loaded.state.regulations.entry_fee:
            return
        pool = pool_of(loaded.id)
        self._bookkeeper.make_in_order(pool, ([step] for step in self._steps(loaded, pool)))
        if loaded.state.ended_at is not None:
            self._bookkeeper.pay_remainder(pool)

    def _steps(self, loaded: LoadedTournament, pool: str) -> Iterator[Make]:
        """Only a fee that its wallet has reserved is taken, so an import moves no chips."""
        account, taken = self._accounts.named(pool), set[str]()
        for commit in self._tournaments.streams.commits(loaded.id, loaded.head.seq, account.cause):
            for seq, event in commit.events(PAYING):
                other, transfer = wallet_of(event.player), None
                if isinstance(event, e.PrizeAwarded):
                    if taken or self._accounts.named(pool).answers:
                        transfer = Transfer("prize", -event.chips, other, f"place {event.place}")
                elif event.payment:
                    fee = Transfer("fee", loaded.state.regulations.entry_fee, other, event.payment)
                    if isinstance(event, e.FeeRefunded):
                        if event.payment in taken or self._accounts.answer_to(pool, fee):
                            transfer = fee._replace(kind="refund", chips=-event.chips)
                    elif f"{pool} {event.payment}" in self._accounts.named(other).reservations:
                        transfer = fee
                        taken.add(event.payment)
                if transfer:
                    yield Make(transfer, cause=seq)
