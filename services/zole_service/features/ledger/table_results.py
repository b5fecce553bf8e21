"""The transfers that a table's history orders: each deal's payments, and the pules at its close."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from zole.buy_in import chips_brought
from zole.events import DealFinished
from zole_service.eventstore.envelope import Commit
from zole_service.features.ledger.account import Account
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.extension_points import PlayState
from zole_service.features.ledger.transfers import TableTerms, Transfer, table_account, wallet_of
from zole_service.features.tables.repository import Loaded, Tables

PAYING = frozenset({"deal_finished", "pules_settled"})


class Payment(NamedTuple):
    """A finished deal, or the pules at the close if `deal` is None, with chips by seat."""

    commit: Commit
    seq: int
    deal: int | None
    chips: list[int]

    @property
    def event_hash(self) -> str:
        return self.commit.records()[self.seq - self.commit.first_seq].hash


class TableResults:
    def __init__(self, tables: Tables, bookkeeper: Bookkeeper) -> None:
        self._tables, self._bookkeeper, self._accounts = tables, bookkeeper, bookkeeper.accounts

    def post(self, loaded: Loaded) -> PlayState:
        """Bring the table's account up to this state of the table. It is safe to repeat."""
        table, account = loaded.table, table_account(loaded.id)
        if table.is_for_chips and table.deals_played:
            recovered = self._accounts.of_kind(account, "recovered")
            before = self._accounts.named(account)
            payments = self.payments(loaded, after=before.cause)
            batches = (_transfers(loaded, payment, recovered) for payment in payments)
            after = self._bookkeeper.make_in_order(account, batches) or before
            if self._adjustments(loaded, after):
                self._accounts.take(account, partial(self._adjustments, loaded))
        brought = {p: chips_brought(table, table.seat_of(p) or 0) or 0 for p in loaded.players}
        is_over = table.status == "closed"
        return PlayState(brought, is_over, table.rake if is_over else None)

    def _adjustments(self, loaded: Loaded, account: Account) -> list[Make]:
        """None, unless the table lost results that were posted, and has gone on without them."""
        stake, seq = loaded.table.rules.stake, loaded.head.seq
        if seq < account.cause and loaded.table.status != "closed":
            return []
        adjustment = Transfer("adjustment", 0, "", loaded.head.hash[:20], loaded.id)
        return takings_first(
            [
                adjustment._replace(chips=chips, account=wallet)
                for wallet, score in zip(
                    map(wallet_of, loaded.players), loaded.table.scores, strict=True
                )
                if (chips := account.paid.get(wallet, 0) - score * stake)
            ]
        )

    def payments(self, loaded: Loaded, after: int = 0) -> Iterator[Payment]:
        """The table's payments after that event."""
        for commit in self._tables.streams.commits(loaded.id, loaded.head.seq, after):
            for seq, event in commit.events(PAYING):
                if seq > after:
                    deal = event.deal if isinstance(event, DealFinished) else None
                    chips = [points * loaded.table.rules.stake for points in event.payments]
                    yield Payment(commit, seq, deal, chips)


def recovered_reference(event_hash: str) -> str:
    return f"event {event_hash[:20]}"


def takings_first(transfers: Sequence[Transfer], cause: int = 0) -> list[Make]:
    """An account pays out only what it has taken in."""
    return [Make(each, cause=cause) for each in sorted(transfers, key=lambda each: -each.chips)]


def _transfers(loaded: Loaded, payment: Payment, recovered: Sequence[Transfer]) -> list[Make]:
    terms = TableTerms(loaded.table.created_at, loaded.table.rules.stake)
    result = Transfer("deal", 0, "", str(payment.seq), loaded.id, payment.deal, terms=terms)
    transfers = [
        result._replace(
            kind="deal" if payment.deal else "pules", chips=-won, account=wallet_of(player)
        )
        for player, won in zip(loaded.players, payment.chips, strict=True)
    ]
    # A lost history that has been imported takes the place of what was booked from the feed.
    transfers += [
        each._replace(chips=-each.chips, reference=f"{each.reference} imported")
        for each in recovered
        if each.reference == recovered_reference(payment.event_hash)
    ]
    return takings_first(transfers, payment.commit.head.seq)
