"""An account's state, and how each event changes it. Its size does not grow with its history."""

from typing import NamedTuple, TypeVar, assert_never, get_args

from zole.instants import Instant
from zole_service.features.ledger import events as e
from zole_service.features.ledger.limits import Limits, Period, Totals
from zole_service.features.ledger.transfers import TableTerms, Transfer, table_account

_V = TypeVar("_V")
# The transfers that count towards a loss at once. A table's results count at its close.
_OF_PLAY = frozenset({"fee", "prize", "rake", "reversal", "recovered"})


class Seat(NamedTuple):
    """A wallet's part in one open table. `held` is None where the seat has no buy-in."""

    won: int = 0
    held: int | None = None
    terms: TableTerms | None = None


class Reservation(NamedTuple):
    """Chips set aside at the time `at`, until it is known what became of an append elsewhere."""

    chips: int
    permit: str | None
    at: Instant


class Account(NamedTuple):
    """Only a wallet has seats and reservations. Its dicts are replaced, never changed in place."""

    name: str | None  # None for a wallet.
    from_tables: int
    from_corrections: int
    from_transfers: int
    seats: dict[str, Seat]  # By table.
    reservations: dict[str, Reservation]  # By purpose.
    answers: int  # How many transfers it has posted or refused.
    cause: int  # The last event of its table or tournament that it has acted on.
    paid: dict[str, int]  # In a table's account: what its results come to for each wallet.
    limits: Limits = Limits()
    lost: Totals = Totals()  # Net, at closed tables and in tournaments.
    deposited: Totals = Totals()
    frozen_until: Instant = 0
    fees: Totals = Totals()  # The part of `lost` that a refund can take back.

    @property
    def chips(self) -> int:
        return self.from_tables + self.from_corrections + self.from_transfers

    @property
    def held(self) -> int:
        reserved = sum(each.chips for each in self.reservations.values())
        return reserved + sum(seat.held or 0 for seat in self.seats.values())

    @property
    def available(self) -> int:
        return self.chips - self.held

    def loss_used(self, period: Period, now: Instant) -> int:
        """The period's net loss, and all that has been brought to tables that are still open.

        A net win counts as 0, or more than the limit could be lost once the next period begins.
        """
        reserved = sum(each.chips for each in self.reservations.values())
        brought = sum(max(0, (seat.held or 0) - seat.won) for seat in self.seats.values())
        return max(0, self.lost.of(period, now)) + reserved + brought

    @property
    def open_with(self) -> set[str]:
        """The accounts of the tables and pools for which it has a seat or a reservation."""
        return {*map(table_account, self.seats), *map(reserved_for, self.reservations)}


EMPTY = Account(None, 0, 0, 0, {}, {}, 0, 0, {})


def reserved_for(purpose: str) -> str:
    return purpose.partition(" ")[0]


def evolve(account: Account, event: e.AccountEvent, at: Instant) -> Account:
    match event:
        case e.TransferPosted() | e.TransferRefused():
            cause = max(account.cause, event.cause)
            account = account._replace(name=event.owner, answers=account.answers + 1, cause=cause)
            is_posted = isinstance(event, e.TransferPosted)
            return (
                _after(_counted(account, event.transfer, at), event.transfer)
                if is_posted
                else account
            )
        case e.ChipsReserved():
            reserved = {event.purpose: Reservation(event.chips, event.permit, at)}
            return account._replace(reservations=account.reservations | reserved)
        case e.ReservationEnded():
            return account._replace(reservations=_without(account.reservations, event.purpose))
        case e.HoldSet():
            seat = account.seats.get(event.table, Seat())
            if not (event.chips or seat.won or seat.terms):
                return account._replace(seats=_without(account.seats, event.table))
            return _with_seat(account, event.table, seat._replace(held=event.chips))
        case e.TableTotalled(is_final=True):
            lost = account.lost.plus(-account.seats.get(event.table, Seat()).won, at)
            return account._replace(seats=_without(account.seats, event.table), lost=lost)
        case e.TableTotalled():
            seat = account.seats.get(event.table, Seat())
            return _with_seat(account, event.table, Seat(event.won, seat.held, event.terms))
        case e.LimitsSet():
            return account._replace(limits=event.limits)
        case e.TotalsInherited():
            return account._replace(lost=event.lost, deposited=event.deposited)
        case e.WalletFrozen():
            return account._replace(frozen_until=event.until)
        case _:
            assert_never(event)


def _counted(account: Account, transfer: Transfer, at: Instant) -> Account:
    """With the transfer in the totals that a wallet's limits go by."""
    if account.name is not None:
        return account
    if transfer.kind == "deposit":
        return account._replace(deposited=account.deposited.plus(transfer.chips, at))
    if transfer.kind == "carried_over":  # It is no new result, so this cancels its table's close.
        return account._replace(lost=account.lost.plus(transfer.chips, at))
    if transfer.kind == "refund":
        return _refunded(account, transfer.chips, at)
    if transfer.kind == "fee":
        account = account._replace(fees=account.fees.plus(-transfer.chips, at))
    chips = transfer.chips if transfer.kind in _OF_PLAY else 0
    return account._replace(lost=account.lost.plus(-chips, at))


def _refunded(account: Account, chips: int, at: Instant) -> Account:
    """A period gets back only its own fees, or earlier ones could be lost on top of its limit."""
    back = {period: min(chips, account.fees.of(period, at)) for period in get_args(Period)}
    lost, fees = (
        Totals(at, *(totals.of(period, at) - back[period] for period in back))
        for totals in (account.lost, account.fees)
    )
    return account._replace(lost=lost, fees=fees)


def _after(account: Account, transfer: Transfer) -> Account:
    chips = transfer.chips
    if transfer.kind in ("correction", "reversal"):
        return account._replace(from_corrections=account.from_corrections + chips)
    if not transfer.is_result and transfer.kind != "recovered":
        return account._replace(from_transfers=account.from_transfers + chips)
    account = account._replace(from_tables=account.from_tables + chips)
    if not (transfer.is_result and transfer.table):
        return account
    if account.name is not None:
        paid = account.paid.get(transfer.account, 0) - chips
        return account._replace(paid=account.paid | {transfer.account: paid})
    won, held, terms = account.seats.get(transfer.table, Seat())
    seat = Seat(won + chips, None if held is None else held + chips, transfer.terms or terms)
    return _with_seat(account, transfer.table, seat)


def _with_seat(account: Account, table: str, seat: Seat) -> Account:
    return account._replace(seats=account.seats | {table: seat})


def _without(items: dict[str, _V], key: str) -> dict[str, _V]:
    return {name: item for name, item in items.items() if name != key} if key in items else items
