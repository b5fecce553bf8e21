"""Keeping wallets in step with the tables and the operator log, whatever crashes in between.

A wallet and a table cannot be written together, so sitting down or topping up takes three writes:

1. The wallet reserves the chips, and names a permit that is kept on the table's shard.
2. The table's append, which is refused if that permit is gone.
3. Anyone revokes the permit, then reads the table, and sets the wallet's hold to what it says.

Once the permit is revoked, the second write has happened or never will. So the third cannot free
the chips of a seat that is taken, however slow a process is, and it may be done at any time.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

import redis

from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.permits import Permits
from zole_service.features.house.repository import House
from zole_service.features.ledger import sources
from zole_service.features.ledger.deciding import (
    InsufficientChipsError,
    Release,
    Reserve,
    Step,
    require_exact,
)
from zole_service.features.ledger.events import ChipsReserved
from zole_service.features.ledger.metrics import REFUSALS
from zole_service.features.ledger.repository import RESERVATION_MS, Wallets
from zole_service.features.ledger.state import Wallet
from zole_service.features.operators.log import OperatorLog
from zole_service.features.players.records import Players
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import NOBODY, Caller, PlayerId
from zole_service.problems import ProblemError

_T = TypeVar("_T")


class Bookkeeper:
    """Reserves, holds, posts and releases chips. Everything here is safe to repeat."""

    def __init__(
        self,
        house: House,
        players: Players,
        wallets: Wallets,
        tables: sources.TableSource,
        log: OperatorLog,
        permits: Permits,
    ) -> None:
        self.house, self.wallets, self._players = house, wallets, players
        self._tables, self._log, self._permits = tables, log, permits

    def credit_of(self, player: PlayerId, caller: Caller = NOBODY) -> int | None:
        """How far below zero the player may go. Only their own token tells an anonymous login."""
        if caller.player == player:
            return self.house.policy().credit_of(is_guest=caller.guest)
        profile = self._players.profile(player)
        return self.house.policy().credit_of(is_guest=not (profile and profile.login))

    def is_overdrawn(self, player: PlayerId) -> bool:
        """Whether the player's chips and credit no longer cover what is held for their seats."""
        self.catch_up(player)
        credit = self.credit_of(player)
        return credit is not None and self.wallets.of(player).available < -credit

    def reserve_for_seat(self, caller: Caller, table_id: str, chips: int) -> str:
        """Returns the permit for the table's append. Afterwards call `follow_table`."""
        player, credit = caller.player_id, self.credit_of(caller.player_id, caller)

        def reserve() -> str:
            # It exists before any wallet names it, or revoking it could come too early.
            permit = self._permits.issue(table_id)
            step = Reserve(ChipsReserved(table_id, chips, permit), credit)
            self.wallets.update(
                player,
                lambda wallet: [*self._table_steps(player, table_id, wallet), step],
                Actor("player", player),
            )
            return permit

        return self.spend(player, reserve)

    def follow_table(self, player: PlayerId, table_id: str) -> None:
        """Post the player's results there, hold what their seat has, and release the rest."""
        self.wallets.update(player, partial(self._table_steps, player, table_id))

    def post_results(self, loaded: Loaded) -> None:
        """`follow_table` for every seat. A damaged wallet is raised once the others are done."""
        damage = None
        for player in loaded.players if loaded.table.is_for_chips else ():
            try:
                self.follow_table(player, loaded.id)
            except UNREADABLE as error:
                damage = error
        if damage:
            raise damage

    def follow_log(self, player: PlayerId) -> Wallet:
        """The wallet, with every correction and reversal that the operator log has for it."""
        return self.wallets.update(player, lambda _: sources.from_log(self._log, player))

    @contextmanager
    def logging_act(
        self, purpose: str, chips: Mapping[PlayerId, int], by: Actor, *, overdraw: bool = False
    ) -> Iterator[None]:
        """Surround the writing of a correction or a reversal into the operator log.

        What it takes is reserved first, within the credit limit unless it may `overdraw`. Those who
        gain get an empty reservation, whose expiry brings them their chips if this process dies.
        """
        reserved = []
        try:
            for player, gained in chips.items():
                require_exact(self.wallets.of(player).chips + gained)
                credit = None if overdraw else self.credit_of(player)
                step = Reserve(ChipsReserved(purpose, max(-gained, 0), None), credit)
                self.spend(player, partial(self._take, player, step, by))
                reserved.append(player)
            yield
        finally:
            for player in reserved:
                with left_to_expiry():
                    self._end_reservation(player, purpose)

    def spend(self, player: PlayerId, attempt: Callable[[], _T]) -> _T:
        """Make an attempt that needs chips. Before it is refused, the wallet is brought up to date.

        So the chips of a table that has only just closed can be used at once.
        """
        with suppress(InsufficientChipsError):
            return attempt()
        self.catch_up(player)
        try:
            return attempt()
        except InsufficientChipsError:
            REFUSALS.inc()
            raise

    def catch_up(self, player: PlayerId) -> None:
        """Follow the log and every open table. A table that cannot be read keeps its hold."""
        wallet = self.follow_log(player)
        reserved = (table for table, each in wallet.reservations.items() if each.permit)
        for table_id in {*wallet.stakes, *reserved}:
            with suppress(*UNREADABLE):
                self.follow_table(player, table_id)

    def end_expired_reservations(self, player: PlayerId) -> None:
        """Finish what requests that were cut short have left."""
        loaded = self.wallets.load(player)
        for purpose, reservation in loaded.state.reservations.items():
            if reservation.at + RESERVATION_MS > loaded.now:
                continue
            with suppress(*UNREADABLE):  # It stays due, and is tried again.
                if reservation.permit:
                    self.follow_table(player, purpose)
                else:
                    self._end_reservation(player, purpose)

    def _take(self, player: PlayerId, step: Step, by: Actor) -> None:
        self.wallets.update(player, lambda _: [step], by)

    def _end_reservation(self, player: PlayerId, purpose: str) -> None:
        self.wallets.update(
            player, lambda _: [*sources.from_log(self._log, player), Release(purpose)]
        )

    def _table_steps(self, player: PlayerId, table_id: str, wallet: Wallet) -> list[Step]:
        if (reservation := wallet.reservations.get(table_id)) and reservation.permit:
            self._permits.revoke(table_id, reservation.permit)
        return [self._tables.step(table_id, player, wallet), Release(table_id)]


def left_to_expiry() -> suppress:
    """For a request's last step, whose failure must not change the answer. A task redoes it."""
    return suppress(redis.RedisError, ProblemError, *UNREADABLE)
