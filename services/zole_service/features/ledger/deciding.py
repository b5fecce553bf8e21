"""The rules of a wallet: the steps that it can be asked to take, and the events that each gives.

Every step is safe to repeat. Where a step has a `credit_limit`, None means the most that keeps
every amount exact.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias, assert_never

from zole.rules import MOST_CHIPS
from zole_service.features.ledger import events as e
from zole_service.features.ledger.state import Wallet
from zole_service.problems import ProblemError


class InsufficientChipsError(ProblemError):
    """The 409 for a wallet that cannot cover something. `missing` more chips would do."""

    def __init__(self, needed: int, available: int, credit_limit: int) -> None:
        missing = needed - available - credit_limit
        credit = f", with {credit_limit:,} of credit" if credit_limit else ""
        detail = (
            f"This needs {needed:,} chips, and {available:,} are available{credit}. "
            f"Another {missing:,} would do."
        )
        super().__init__(
            409, "insufficient_chips", detail, needed=needed, available=available, missing=missing
        )


class Open(NamedTuple):
    """Start the history of a wallet that has none."""


class Move(NamedTuple):
    """Make the transfer, unless it has been made."""

    transfer: e.ChipsMoved
    credit_limit: int | None = None


class Bar(NamedTuple):
    """See that no transfer with this key is made from now on."""

    key: str


class Reserve(NamedTuple):
    """Set chips aside, in place of any that were reserved for the same purpose."""

    reserved: e.ChipsReserved
    credit_limit: int | None


class Release(NamedTuple):
    """End a reservation, if there is one."""

    purpose: str


class FollowTable(NamedTuple):
    """Agree with a table as it stands at its event `seq`.

    The player has won `total` there, of which `results` are the latest, and their seat has `held`.
    """

    table: str
    seq: int
    total: int
    held: int = 0
    closed: bool = False
    results: tuple[e.ResultPosted, ...] = ()


Step: TypeAlias = Open | Move | Bar | Reserve | Release | FollowTable


def decide(wallet: Wallet, step: Step) -> list[e.WalletEvent]:
    match step:
        case Open():
            return [e.WalletOpened()]
        case Move():
            return _move(wallet, step)
        case Bar():
            return [] if step.key in wallet.transfers else [e.TransferBarred(step.key)]
        case Reserve():
            replaced = wallet.reservations.get(step.reserved.purpose)
            available = wallet.available + (replaced.chips if replaced else 0)
            _require(step.reserved.chips, available, step.credit_limit)
            return [step.reserved]
        case Release():
            return [e.ReservationEnded(step.purpose)] if step.purpose in wallet.reservations else []
        case FollowTable():
            return list(_follow_table(wallet, step))
        case _:
            assert_never(step)


def require_exact(balance: int) -> None:
    """Refuse what would take a balance toward numbers that JavaScript cannot read exactly."""
    if abs(balance) > MOST_CHIPS:
        detail = f"A balance may not go more than {MOST_CHIPS:,} chips from zero."
        raise ProblemError(409, "balance_too_high", detail)


def _require(needed: int, available: int, credit_limit: int | None) -> None:
    credit = MOST_CHIPS if credit_limit is None else credit_limit
    if needed > 0 and needed > available + credit:
        raise InsufficientChipsError(needed, available, credit)


def _move(wallet: Wallet, step: Move) -> list[e.WalletEvent]:
    transfer = step.transfer
    if transfer.key in wallet.transfers:
        earlier = wallet.transfers[transfer.key]
        if earlier and earlier.moved == transfer:
            return []
        use = f"a {earlier.moved.kind} of {abs(earlier.moved.chips):,} chips" if earlier else None
        detail = f"That reference belongs to {use or 'a cancelled fee'}. Use a new one."
        raise ProblemError(409, "reference_used", detail)
    if transfer.logged_at is None:
        _require(-transfer.chips, wallet.available, step.credit_limit)
    if transfer.kind == "deposit":
        require_exact(wallet.chips + transfer.chips)
    return [transfer]


def _follow_table(wallet: Wallet, step: FollowTable) -> Iterator[e.WalletEvent]:
    table, stake = step.table, wallet.stake_at(step.table)
    was_settled = table in wallet.settled
    results = [] if was_settled else [each for each in step.results if each.seq > stake.seq]
    unexplained = step.total - stake.posted - sum(each.chips for each in results)
    # Only a table that has lost events can be behind its wallets.
    if unexplained or stake.seq > step.seq or (was_settled and not step.closed):
        results.append(e.ResultPosted(table, "adjustment", unexplained, step.seq))
    yield from results
    if step.held != stake.held:
        yield e.HoldSet(table, step.held)
    if step.closed and (results or stake.seq):
        yield e.TableSettled(table)
