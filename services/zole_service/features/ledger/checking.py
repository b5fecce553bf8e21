"""Whether the books balance. It only reads, and play may go on.

What is on its way to another account or to the register is late, not wrong.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from zole.buy_in import chips_left
from zole.rake import Rake
from zole_service.eventstore.envelope import History
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.outbox import Outbox
from zole_service.features.ledger.balances import account_of
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.followers import LEDGER
from zole_service.features.ledger.rake import paid_to, rake_owed
from zole_service.features.ledger.transfers import (
    history_id,
    id_in,
    player_of,
    table_account,
    wallet_of,
)
from zole_service.features.register.entries import OPERATOR_LOG, DamagedRegisterError, chips_moved
from zole_service.features.register.register import Register
from zole_service.features.register.sources import Sources
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Disagreement
from zole_service.store_format import FORMAT, stored_format

_CANNOT_BE_READ = (*UNREADABLE, DamagedRegisterError)


class BooksCheck:
    """Compares accounts with each other, with the tables, and with the register."""

    def __init__(
        self, env: LedgerEnv, register: Register, sources: Sources, outbox: Outbox
    ) -> None:
        self._env, self._accounts = env, env.accounts
        self._register, self._sources = register, sources
        self._outbox = outbox

    def disagreements(self) -> Iterator[Disagreement]:
        accounts, tables = self._accounts, self._env.tables
        if stored_format(tables.client) < FORMAT:
            return  # It has no accounts until it is migrated.
        between: Counter[tuple[str, str]] = Counter()
        for id in sorted(accounts.streams.ids()):
            try:
                account = accounts.replay(
                    id
                ).state  # A load would not see damage before a snapshot.
                if any(accounts.tags.differences(id)):
                    yield Disagreement("wallet", "its index of transfers is wrong", player=id)
                    continue
            except UNREADABLE as error:
                yield Disagreement("wallet", f"cannot be read: {error}", player=id)
                continue
            name = account.name or wallet_of(id)
            for other, chips in self._by_other(name).items():
                between[min(name, other), max(name, other)] += chips
            if player := player_of(name):
                yield from self._lasting(partial(self._check_holds, player))
                yield from self._lasting(partial(self._check_register, player))
            elif not id_in(name, "house"):
                yield from self._lasting(partial(self._check_balance, name))
        for pair in sorted(pair for pair, chips in between.items() if chips):
            yield from self._lasting(partial(self._check_both_sides, *pair))
        for loaded in tables.load_readable(tables.ids()):
            if loaded.table.is_for_chips:
                yield from self._lasting(partial(self._check_table, loaded.id))

    def _check_both_sides(self, one: str, other: str) -> Iterator[Disagreement]:
        gained, lost = self._by_other(one, other)[other], -self._by_other(other, one)[one]
        if gained != lost and not self._is_late(one, other):
            detail = f"{one} has {gained} chips from {other}, which has given it {lost}"
            yield Disagreement("books", detail, player=player_of(one) or player_of(other))

    def _check_balance(self, name: str) -> Iterator[Disagreement]:
        chips, table = self._accounts.named(name).chips, id_in(name, "table")
        if (chips < 0 or (table and chips)) and not self._is_late(name):
            yield Disagreement("books", f"{name} has {chips} chips, and should have none", table)

    def _check_table(self, table_id: str) -> Iterator[Disagreement]:
        loaded, account = self._env.tables.load(table_id), table_account(table_id)
        table, found = loaded.table, []
        paid = self._accounts.named(account).paid
        for number, seat in enumerate(table.seats):
            if seat.player is None:
                continue
            has, won = paid.get(wallet_of(seat.player), 0), seat.score * table.rules.stake
            if has != won:
                detail = f"has {has} chips from this table, which has paid {won}"
                found.append(Disagreement("wallet", detail, table_id, seat.player))
            if table.rake and table.status == "closed":
                found += self._check_rake(seat.player, table_id, table.rake)
            wallet, at_seat = self._accounts.wallet(seat.player), chips_left(table, number) or 0
            held = wallet.seats[table_id].held or 0 if table_id in wallet.seats else 0
            is_needed = table.status != "closed" and not (table.last_deal or wallet.reservations)
            if is_needed and held < at_seat:
                detail = f"is {held} chips, and the seat has {at_seat}"
                found.append(Disagreement("hold", detail, table_id, seat.player))
        if found and not self._is_late(account):
            yield from found if self._env.tables.load(table_id).head == loaded.head else ()

    def _check_rake(self, player: str, table_id: str, rake: Rake) -> Iterator[Disagreement]:
        paid = paid_to(self._accounts, player, table_id)
        for owed in rake_owed(self._accounts, player, table_id, rake, paid):
            if not self._accounts.wallet(player).reservations:  # A reversal may be under way.
                detail = f"has paid {owed.transfer.chips:+} chips more than the rake that is due"
                yield Disagreement("rake", detail, table_id, player)

    def _check_holds(self, player: PlayerId) -> Iterator[Disagreement]:
        for table_id, seat in self._accounts.wallet(player).seats.items():
            try:
                loaded = self._env.tables.load_if_any(table_id)
            except UNREADABLE:
                continue  # The table's own check reports it.
            number = loaded.table.seat_of(player) if loaded else None
            is_seated = loaded and number is not None and loaded.table.status != "closed"
            at_seat = chips_left(loaded.table, number or 0) if loaded and is_seated else 0
            if (seat.held or 0) > (at_seat or 0) and not self._is_late(table_account(table_id)):
                detail = f"of {seat.held} chips belongs to no open seat that has so many"
                yield Disagreement("hold", detail, table_id, player)

    def _check_register(self, player: PlayerId) -> Iterator[Disagreement]:
        booked: Counter[str] = Counter()
        for entry in self._register.entries_of(player):
            booked[account_of(entry)] += dict(chips_moved(entry))[player]
        kept = self._by_other(wallet_of(player))
        for other in sorted(booked.keys() | kept.keys()):
            histories = [History("wallet", player), OPERATOR_LOG]
            histories += [History("table", id) for id in [id_in(other, "table")] if id]
            if booked[other] != kept[other] and all(map(self._is_entered, histories)):
                detail = f"has {kept[other]} chips from {other}, the register {booked[other]}"
                if not self._is_late(other):
                    yield Disagreement("wallet", detail, player=player)

    def _by_other(self, name: str, other: str | None = None) -> Counter[str]:
        """What the account has had from each other one."""
        chips: Counter[str] = Counter()
        for posted in self._accounts.posted(name, other):
            chips[posted.transfer.account] += posted.transfer.chips
        return chips

    def _is_late(self, *names: str) -> bool:
        """Whether the follower has yet to handle any of these accounts, or the table of one."""
        ids = {*map(history_id, names), *(id_in(name, "table") for name in names)}
        return any(self._outbox.owes(LEDGER, id) for id in ids if id)

    def _is_entered(self, history: History) -> bool:
        mark = self._register.store.marks([history]).get(history)
        drafts = self._sources.all[history.kind].drafts(history.id, mark.seq if mark else 0)
        return next(drafts, None) is None

    def _lasting(self, check: Callable[[], Iterator[Disagreement]]) -> list[Disagreement]:
        """What a check finds twice. A write between two of its reads can mislead it once."""
        try:
            first = list(check())
            return first and [found for found in check() if found in first]
        except _CANNOT_BE_READ:
            return []  # Whatever cannot be read is reported by its own check.
