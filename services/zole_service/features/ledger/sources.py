"""What a wallet follows, as steps for it: its player's tables, and the operator log."""

from collections import Counter
from collections.abc import Iterator

from zole import events as table_events
from zole.buy_in import chips_left
from zole_service.eventstore.envelope import Head
from zole_service.features.ledger.deciding import FollowTable, Move
from zole_service.features.ledger.events import ChipsMoved, PostingKind, ResultPosted
from zole_service.features.ledger.state import Wallet
from zole_service.features.operators.log import CORRECTION, REVERSAL, OperatorLog, topic
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import PlayerId
from zole_service.recent import Recent

CORRECTIONS_ACCOUNT = "house:corrections"
_PAYING = frozenset({"deal_finished", "pules_settled"})
_SHARED_READINGS = 8


class TablePayment:
    """A finished deal, or the pules paid at the close if `deal` is None, with chips by seat.

    `seq` is the last event that was stored together with it.
    """

    def __init__(
        self, seq: int, event: table_events.DealFinished | table_events.PulesSettled, stake: int
    ) -> None:
        self.seq = seq
        self.deal = event.deal if isinstance(event, table_events.DealFinished) else None
        self.kind: PostingKind = "pules" if self.deal is None else "deal"
        self.chips = [points * stake for points in event.payments]


def table_account(table_id: str) -> str:
    return f"table:{table_id}"


def payments_of(tables: Tables, loaded: Loaded, after: int = 0) -> Iterator[TablePayment]:
    """The table's payments after that event."""
    for commit in tables.streams.commits(loaded.id, loaded.head.seq, after):
        for seq, event in commit.events(_PAYING):
            if seq > after:
                yield TablePayment(commit.head.seq, event, loaded.table.rules.stake)


def position_at(loaded: Loaded, player: PlayerId) -> FollowTable:
    """What the player has won at the table and what their seat holds, without single results."""
    table, seat = loaded.table, loaded.table.seat_of(player)
    position = FollowTable(loaded.id, loaded.head.seq, 0, closed=table.status == "closed")
    if seat is None or not loaded.table.is_for_chips:
        return position
    held = 0 if position.closed else chips_left(table, seat) or 0
    return position._replace(total=table.seats[seat].score * table.rules.stake, held=held)


class TableSource:
    """Reads tables for wallets. A table's players share one reading of its latest payments."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._payments: Recent[tuple[Head, int], list[TablePayment]] = Recent(_SHARED_READINGS)

    def step(self, table_id: str, player: PlayerId, wallet: Wallet) -> FollowTable:
        """The table as it is now. One that is not there holds nothing, and what it paid stands."""
        stake = wallet.stake_at(table_id)
        if (loaded := self._tables.load_if_any(table_id)) is None:
            return FollowTable(table_id, stake.seq, stake.posted, closed=True)
        position, seat = position_at(loaded, player), loaded.table.seat_of(player)
        has_paid = loaded.table.is_for_chips and loaded.table.deals_played
        if seat is None or not has_paid or table_id in wallet.settled:
            return position
        results = (
            ResultPosted(table_id, payment.kind, payment.chips[seat], payment.seq)
            for payment in self._payments_after(loaded, stake.seq)
        )
        return position._replace(results=tuple(results))

    def _payments_after(self, loaded: Loaded, seq: int) -> list[TablePayment]:
        span = loaded.head, seq  # The head's hash names the table too.
        if (payments := self._payments.get(span)) is None:
            payments = self._payments.put(span, list(payments_of(self._tables, loaded, seq)))
        return payments


def from_log(log: OperatorLog, player: PlayerId) -> Iterator[Move]:
    """The player's corrections and reversals. The log is their truth, so none is refused."""
    for action in (CORRECTION, REVERSAL):
        for entry in log.about(topic(action, player)):
            details, table = entry.details, entry.details.get("table")
            is_reversal = action == REVERSAL
            transfer = ChipsMoved(
                key=f"log:{entry.hash[:20]}",
                kind="reversal" if is_reversal else "correction",
                chips=details["chips_by_player"][player] if is_reversal else details["chips"],
                account=table_account(details["table"]) if is_reversal else CORRECTIONS_ACCOUNT,
                reference=details.get("reference"),
                table=table,
                deal=details.get("deal"),
                reason=details["reason"],
                logged_at=entry.at,
            )
            yield Move(transfer)


def by_account(wallet: Wallet) -> Counter[str]:
    """What the player has had from each other account."""
    tables = (*wallet.stakes, *wallet.settled)
    chips = Counter({table_account(table): wallet.stake_at(table).posted for table in tables})
    for _, moved in wallet.made_transfers():
        chips[moved.account] += moved.chips
    return chips
