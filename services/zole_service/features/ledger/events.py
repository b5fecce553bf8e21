"""The events of a wallet's history. A wallet's id is its player's."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from zole.instants import Instant
from zole.terms import Reason

TransferKind: TypeAlias = Literal[
    "deposit", "withdrawal", "correction", "reversal", "fee", "refund", "prize"
]
# `carried_over` is all that a table had paid before there were wallets. An `adjustment` follows a
# table whose history has changed, as it can in a restore.
PostingKind: TypeAlias = Literal["deal", "pules", "carried_over", "adjustment"]


@dataclass(frozen=True, slots=True)
class WalletOpened:
    """The first event of some wallets. It changes nothing."""


@dataclass(frozen=True, slots=True)
class ChipsMoved:
    """A transfer: `chips` came in from `account`, or went out to it if negative.

    It is made once for its `key`. One that comes from the operator log has that entry's time as
    `logged_at`.
    """

    key: str
    kind: TransferKind
    chips: int
    account: str
    reference: str | None = None
    table: str | None = None
    deal: int | None = None
    reason: Reason | None = None
    logged_at: Instant | None = None


@dataclass(frozen=True, slots=True)
class TransferBarred:
    """No transfer with this key was made, and none will be."""

    key: str


@dataclass(frozen=True, slots=True)
class ResultPosted:
    """The player won or lost chips at a table. All up to the table's event `seq` is now posted."""

    table: str
    kind: PostingKind
    chips: int
    seq: int


@dataclass(frozen=True, slots=True)
class ChipsReserved:
    """Chips are set aside for a write elsewhere, which may or may not happen.

    `purpose` is a table's id, and then the write needs `permit`, or else names an operator's act.
    """

    purpose: str
    chips: int
    permit: str | None


@dataclass(frozen=True, slots=True)
class ReservationEnded:
    """Whatever became of the reservation's write is in the wallet now."""

    purpose: str


@dataclass(frozen=True, slots=True)
class HoldSet:
    """The player's seat at the table now has this many of their chips."""

    table: str
    chips: int


@dataclass(frozen=True, slots=True)
class TableSettled:
    """The table has closed, all of its results are posted, and it holds nothing."""

    table: str


WalletEvent: TypeAlias = (
    WalletOpened
    | ChipsMoved
    | TransferBarred
    | ResultPosted
    | ChipsReserved
    | ReservationEnded
    | HoldSet
    | TableSettled
)
