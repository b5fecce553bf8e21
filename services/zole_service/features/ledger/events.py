"""The events of an account's history."""

from dataclasses import dataclass
from typing import TypeAlias

from zole.instants import Instant
from zole_service.features.ledger.limits import Limits, Totals
from zole_service.features.ledger.transfers import TableTerms, Transfer


@dataclass(frozen=True, slots=True)
class TransferPosted:
    """One side of a transfer. The side that `is_first` decided it, and the other must follow.

    `owner` is this account's name, or None for a wallet. `cause` is the event of a table or a
    tournament that ordered it. `made_at` is the time of a transfer that was posted late.
    """

    transfer: Transfer
    is_first: bool
    owner: str | None = None
    cause: int = 0
    made_at: Instant | None = None


@dataclass(frozen=True, slots=True)
class TransferRefused:
    """The transfer was refused with this problem, and so is every repeat of it."""

    transfer: Transfer
    code: str
    detail: str
    members: dict[str, int]
    owner: str | None = None
    cause: int = 0


@dataclass(frozen=True, slots=True)
class ChipsReserved:
    """Chips are set aside for an append to another history, which needs `permit`.

    `purpose` is the account that they are for, a space, and the permit.
    """

    purpose: str
    chips: int
    permit: str | None


@dataclass(frozen=True, slots=True)
class ReservationEnded:
    """Whatever became of the reservation's append is in the wallet now."""

    purpose: str


@dataclass(frozen=True, slots=True)
class HoldSet:
    """The player's seat at the table now has this many of their chips."""

    table: str
    chips: int


@dataclass(frozen=True, slots=True)
class TableTotalled:
    """The player has won so much at the table. If that `is_final`, their seat holds no more."""

    table: str
    terms: TableTerms | None
    won: int
    is_final: bool


@dataclass(frozen=True, slots=True)
class LimitsSet:
    """These are the player's own limits now."""

    limits: Limits


@dataclass(frozen=True, slots=True)
class TotalsInherited:
    """What the login had lost and deposited before it was erased counts against its limits."""

    lost: Totals
    deposited: Totals


@dataclass(frozen=True, slots=True)
class WalletFrozen:
    """An operator has frozen the wallet until then, or with 0 has unfrozen it."""

    until: Instant


Answer: TypeAlias = TransferPosted | TransferRefused
AccountEvent: TypeAlias = (
    Answer
    | ChipsReserved
    | ReservationEnded
    | HoldSet
    | TableTotalled
    | LimitsSet
    | TotalsInherited
    | WalletFrozen
)
