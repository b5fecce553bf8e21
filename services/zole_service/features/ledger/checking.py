"""Whether the books balance. It only reads, and play may go on.

Each transfer names the account on its other side, so players and house accounts sum to zero exactly
if every table's account does. What is on its way to a wallet or to the register is late, not wrong.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.outbox import OutboxReader
from zole_service.eventstore.schedule import Schedule
from zole_service.features.ledger import sources
from zole_service.features.ledger.env import WalletEnv
from zole_service.features.ledger.followers import HOLDS
from zole_service.features.ledger.rebuilding import players_in_log
from zole_service.features.ledger.repository import RESERVATION_MS
from zole_service.features.ledger.sources import by_account
from zole_service.features.ledger.state import Wallet
from zole_service.features.ledger.statements import account_of
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.register.entries import OPERATOR_LOG, History, chips_moved
from zole_service.features.register.errors import DamagedRegisterError
from zole_service.features.register.register import Register
from zole_service.features.register.sources import Sources
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Disagreement
from zole_service.parts import Parts

_CANNOT_BE_READ = (*UNREADABLE, DamagedLogError, DamagedRegisterError)
_POSTING_TASK = "results"  # The job of a table that also posts to its players' wallets.
_CLOCK_SLACK_MS = 1_000


class BooksCheck:
    """Compares wallets with the tables, the operator log and the register."""

    def __init__(
        self,
        env: WalletEnv,
        register: Register,
        drafters: Sources,
        schedule: Schedule,
        parts: Parts,
    ) -> None:
        self._env, self._register, self._drafters = env, register, drafters
        self._schedule, self._holds = schedule, OutboxReader(parts, HOLDS)

    def disagreements(self) -> Iterator[Disagreement]:
        env = self._env
        for loaded in env.tables.load_readable(env.tables.ids()):
            if loaded.table.is_for_chips:
                yield from _lasting(partial(self._check_table, loaded.id))
        taken: Counter[str] = Counter()
        for player in sorted({*env.wallets.players(), *players_in_log(env.log)}):
            try:
                wallet = self._replayed(player)
            except UNREADABLE as error:
                yield Disagreement("wallet", f"cannot be read: {error}", player=player)
                continue
            for _, moved in wallet.made_transfers():
                if moved.kind in ("fee", "refund", "prize"):
                    taken[moved.account] -= moved.chips
            for check in (self._check_holds, self._check_log, self._check_register):
                yield from _lasting(partial(check, player))
        for account in sorted(account for account, chips in taken.items() if chips < 0):
            yield from _lasting(partial(self._check_pool, account))

    def _replayed(self, player: PlayerId) -> Wallet:
        """A load would not see damage before the snapshot."""
        wallets = self._env.wallets
        return wallets.replay(player).state if wallets.load_if_any(player) else wallets.of(player)

    def _check_table(self, table_id: str) -> Iterator[Disagreement]:
        loaded = self._env.tables.load(table_id)
        if self._is_late(loaded):
            return
        wallets = {player: self._env.wallets.of(player) for player in loaded.players}
        if any(wallet.reservations for wallet in wallets.values()):
            return
        if self._env.tables.load(table_id).head != loaded.head:
            return
        account = sources.table_account(table_id)
        if paid := sum(by_account(wallet)[account] for wallet in wallets.values()):
            yield Disagreement("books", f"its players' wallets sum to {paid}, not to 0", table_id)
        for player, wallet in wallets.items():
            true, stake = sources.position_at(loaded, player), wallet.stake_at(table_id)
            if stake.posted != true.total:
                detail = f"has {stake.posted} chips from this table, which has paid {true.total}"
                yield Disagreement("wallet", detail, table_id, player)
            if stake.held < true.held:
                detail = f"is {stake.held} chips, and the seat has {true.held}"
                yield Disagreement("hold", detail, table_id, player)

    def _check_holds(self, player: PlayerId) -> Iterator[Disagreement]:
        env, loaded_wallet = self._env, self._env.wallets.load_if_any(player)
        wallet = env.wallets.of(player)
        for purpose, each in wallet.reservations.items():
            is_due = self._schedule.is_pending(player, "end_reservations")
            if loaded_wallet and each.at + RESERVATION_MS < loaded_wallet.now and not is_due:
                detail = f"of {each.chips} chips for {purpose} was never ended"
                yield Disagreement("hold", detail, player=player)
        for table_id in wallet.stakes.keys() | wallet.settled.keys():
            stake = wallet.stake_at(table_id)
            try:
                loaded = env.tables.load_if_any(table_id)
            except UNREADABLE:
                continue  # The table's own check reports it.
            if loaded and self._is_late(loaded):
                continue
            if stake.held > (sources.position_at(loaded, player).held if loaded else 0):
                detail = f"of {stake.held} chips belongs to no open seat that has so many"
                yield Disagreement("hold", detail, table_id, player)
            if stake.posted and not (loaded and player in loaded.players):
                detail = f"has {stake.posted} chips from a table that does not seat the player"
                yield Disagreement("wallet", detail, table_id, player)

    def _check_log(self, player: PlayerId) -> Iterator[Disagreement]:
        logged = {move.transfer for move in sources.from_log(self._env.log, player)}
        wallet = self._env.wallets.of(player)
        made = {moved for _, moved in wallet.made_transfers() if moved.logged_at is not None}
        for moved in sorted(logged ^ made if not wallet.reservations else (), key=repr):
            lacking = "the wallet" if moved in logged else "the operator log"
            detail = f"a {moved.kind} of {moved.chips} chips is missing from {lacking}"
            yield Disagreement("wallet", detail, moved.table, player)

    def _check_register(self, player: PlayerId) -> Iterator[Disagreement]:
        booked: Counter[str] = Counter()
        for entry in self._register.entries_of(player):
            booked[account_of(entry)] += dict(chips_moved(entry))[player]
        wallet = self._env.wallets.of(player)
        kept = by_account(wallet)
        for account in sorted(booked.keys() | kept.keys()):
            if booked[account] == kept[account] or wallet.reservations:
                continue
            histories = [History("wallet", player), History(OPERATOR_LOG)]
            if (table_id := account.removeprefix("table:")) != account:
                if self._schedule.is_pending(table_id, _POSTING_TASK):
                    continue
                histories.append(History("table", table_id))
            if all(map(self._is_entered, histories)):
                detail = f"has {kept[account]} chips from {account}, the register {booked[account]}"
                yield Disagreement("wallet", detail, player=player)

    def _check_pool(self, account: str) -> Iterator[Disagreement]:
        wallets = self._env.wallets.load_readable(self._env.wallets.players())
        if (paid := sum(by_account(each.state)[account] for each in wallets)) > 0:
            yield Disagreement("books", f"{account} has paid out {paid} chips more than it took")

    def _is_late(self, loaded: Loaded) -> bool:
        if self._schedule.is_pending(loaded.id, _POSTING_TASK):
            return True
        oldest = self._holds.oldest_unread() if loaded.table.rules.buy_in else None
        return oldest is not None and oldest <= loaded.head.at + _CLOCK_SLACK_MS

    def _is_entered(self, history: History) -> bool:
        mark = self._register.store.marks([history]).get(history)
        drafts = self._drafters.all[history.kind].drafts(history.id, mark.seq if mark else 0)
        return next(drafts, None) is None


def _lasting(check: Callable[[], Iterator[Disagreement]]) -> list[Disagreement]:
    """What a check finds twice. A write between two of its reads can mislead it once."""
    try:
        first = list(check())
        return first and [found for found in check() if found in first]
    except _CANNOT_BE_READ:
        return []  # Whatever cannot be read is reported by its own check.
