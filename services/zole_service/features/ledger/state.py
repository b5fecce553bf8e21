"""A wallet's state, and how each event changes it."""

from typing import NamedTuple, TypeVar, assert_never

from zole.instants import Instant
from zole_service.features.ledger import events as e

_V = TypeVar("_V")


class Stake(NamedTuple):
    """The wallet's side of one open table: what is posted up to its event `seq`, and held."""

    posted: int = 0
    seq: int = 0
    held: int = 0


class Reservation(NamedTuple):
    """Chips set aside at the time `at`, until it is known what became of a write elsewhere."""

    chips: int
    permit: str | None
    at: Instant


class Transfer(NamedTuple):
    """A transfer, with the time at which it was made."""

    at: Instant
    moved: e.ChipsMoved


class Wallet(NamedTuple):
    """One player's chips. Its dicts are replaced, and never changed in place."""

    from_tables: int
    from_corrections: int
    from_transfers: int
    stakes: dict[str, Stake]  # By table.
    settled: dict[str, int]  # What each closed table came to.
    reservations: dict[str, Reservation]  # By purpose.
    transfers: dict[str, Transfer | None]  # By key. None for one that is barred.

    @property
    def chips(self) -> int:
        return self.from_tables + self.from_corrections + self.from_transfers

    @property
    def held(self) -> int:
        reserved = sum(each.chips for each in self.reservations.values())
        return reserved + sum(each.held for each in self.stakes.values())

    @property
    def available(self) -> int:
        return self.chips - self.held

    def stake_at(self, table: str) -> Stake:
        return self.stakes.get(table) or Stake(self.settled.get(table, 0))

    def made_transfers(self) -> list[Transfer]:
        return [each for each in self.transfers.values() if each]


EMPTY = Wallet(0, 0, 0, {}, {}, {}, {})


def evolve(wallet: Wallet, event: e.WalletEvent, at: Instant) -> Wallet:
    match event:
        case e.WalletOpened():
            return wallet
        case e.ChipsMoved():
            made = Transfer(event.logged_at or at, event)
            wallet = wallet._replace(transfers=wallet.transfers | {event.key: made})
            if event.kind in ("correction", "reversal"):
                return wallet._replace(from_corrections=wallet.from_corrections + event.chips)
            return wallet._replace(from_transfers=wallet.from_transfers + event.chips)
        case e.TransferBarred():
            return wallet._replace(transfers=wallet.transfers | {event.key: None})
        case e.ResultPosted():
            stake = wallet.stake_at(event.table)
            stake = stake._replace(posted=stake.posted + event.chips, seq=event.seq)
            return wallet._replace(
                from_tables=wallet.from_tables + event.chips,
                stakes=wallet.stakes | {event.table: stake},
                settled=_without(wallet.settled, event.table),
            )
        case e.ChipsReserved():
            reserved = {event.purpose: Reservation(event.chips, event.permit, at)}
            return wallet._replace(reservations=wallet.reservations | reserved)
        case e.ReservationEnded():
            return wallet._replace(reservations=_without(wallet.reservations, event.purpose))
        case e.HoldSet():
            stake = wallet.stake_at(event.table)._replace(held=event.chips)
            if stake == Stake():
                return wallet._replace(stakes=_without(wallet.stakes, event.table))
            return wallet._replace(stakes=wallet.stakes | {event.table: stake})
        case e.TableSettled():
            return wallet._replace(
                stakes=_without(wallet.stakes, event.table),
                settled=wallet.settled | {event.table: wallet.stake_at(event.table).posted},
            )
        case _:
            assert_never(event)


def _without(items: dict[str, _V], key: str) -> dict[str, _V]:
    return {name: item for name, item in items.items() if name != key} if key in items else items
