"""The rules of an account: the steps that it can be asked to take, and the events that each gives.

Every step is safe to repeat.
"""

from typing import NamedTuple, TypeAlias, assert_never

from zole.codec import Json
from zole.instants import Instant
from zole.rules import MOST_CHIPS
from zole_service.features.ledger import events as e
from zole_service.features.ledger.account import Account, Seat
from zole_service.features.ledger.limits import Limits
from zole_service.features.ledger.restrictions import payment_refusal, stake_refusal
from zole_service.features.ledger.transfers import Transfer
from zole_service.problems import ProblemError


class InsufficientChipsError(ProblemError):
    """The 409 for an account that cannot cover something. `missing` more chips would do."""

    def __init__(self, needed: int, available: int, credit: int) -> None:
        missing = needed - available - credit
        with_credit = f", with {credit:,} of credit" if credit else ""
        detail = (
            f"This needs {needed:,} chips, and {available:,} are available{with_credit}. "
            f"Another {missing:,} would do."
        )
        super().__init__(
            409, "insufficient_chips", detail, needed=needed, available=available, missing=missing
        )


class Make(NamedTuple):
    """Decide a transfer: post its first side if `credit` covers it, and otherwise refuse it.

    A `refusal` that was found elsewhere is recorded in its place. With `force` it is posted
    whatever the account has, and whatever was answered before.
    """

    transfer: Transfer
    credit: int | None = 0
    cause: int = 0
    refusal: ProblemError | None = None
    force: bool = False
    made_at: Instant | None = None


class Receive(NamedTuple):
    """Post the second side of a transfer that another account has made. It is never refused."""

    transfer: Transfer
    cause: int = 0
    made_at: Instant | None = None


class Reserve(NamedTuple):
    """Set chips aside, or raise the refusal. Only a stake is subject to freezes and limits."""

    reserved: e.ChipsReserved
    credit: int | None
    is_stake: bool


class Hold(NamedTuple):
    """Hold what the player has `brought` to the table and won there, or at its close nothing."""

    table: str
    brought: int
    is_closed: bool


class ChangeLimits(NamedTuple):
    """Change the player's own limits as the body of their request asks, or raise the refusal."""

    asked: Json


class AdoptLimits(NamedTuple):
    """Take in limits that were set before a restore or an erasure."""

    limits: Limits


# The events are steps that are stored as they are.
Step: TypeAlias = (
    Make
    | Receive
    | Reserve
    | Hold
    | ChangeLimits
    | AdoptLimits
    | e.ReservationEnded
    | e.TableTotalled
    | e.TotalsInherited
    | e.WalletFrozen
)


def decide(
    account: Account, owner: str | None, step: Step, earlier: e.Answer | None, now: Instant
) -> e.AccountEvent | None:
    """`earlier` is the account's last answer to the step's transfer, if it has one."""
    match step:
        case Make(force=True):
            if isinstance(earlier, e.TransferPosted):
                return None
            return e.TransferPosted(step.transfer, True, owner, step.cause, step.made_at)
        case Make() if earlier is None:
            if (refusal := refusal_of(account, step, now)) is None:
                return e.TransferPosted(step.transfer, True, owner, step.cause)
            answer = refusal.code, refusal.detail, refusal.members
            return e.TransferRefused(step.transfer, *answer, owner, step.cause)
        case Receive() if not isinstance(earlier, e.TransferPosted):
            return e.TransferPosted(step.transfer, False, owner, step.cause, step.made_at)
        case Make() | Receive():
            return None
        case Reserve():
            if step.is_stake and (refusal := stake_refusal(account, step.reserved.chips, now)):
                raise refusal
            if shortfall := _shortfall(account, step.reserved.chips, step.credit):
                raise shortfall
            return step.reserved
        case Hold():
            return _hold(account.seats.get(step.table), step)
        case e.ReservationEnded():
            return step if step.purpose in account.reservations else None
        case ChangeLimits():
            limits = account.limits.changed(step.asked, now)
            return None if limits == account.limits else e.LimitsSet(limits)
        case AdoptLimits():
            limits = account.limits.merged(step.limits)
            return None if limits == account.limits else e.LimitsSet(limits)
        case e.WalletFrozen():
            return None if step.until == account.frozen_until else step
        case e.TableTotalled() | e.TotalsInherited():
            return step
        case _:
            assert_never(step)


def refusal_of(account: Account, step: Make, now: Instant) -> ProblemError | None:
    transfer, credit = step.transfer, None if step.force else step.credit
    if refusal := step.refusal or (None if step.force else payment_refusal(account, transfer, now)):
        return refusal
    if transfer.chips > 0 and account.chips + transfer.chips > MOST_CHIPS:
        return too_high()
    return _shortfall(account, -transfer.chips, credit)


def too_high() -> ProblemError:
    detail = f"No account may go more than {MOST_CHIPS:,} chips from zero."
    return ProblemError(409, "balance_too_high", detail)


def _shortfall(account: Account, needed: int, credit: int | None) -> InsufficientChipsError | None:
    """Even unlimited credit ends where JavaScript could no longer read the amounts exactly."""
    credit = MOST_CHIPS if credit is None else credit
    if needed > 0 and needed > account.available + credit:
        return InsufficientChipsError(needed, account.available, credit)
    return None


def _hold(seat: Seat | None, step: Hold) -> e.AccountEvent | None:
    if step.is_closed:
        return seat and e.TableTotalled(step.table, seat.terms, seat.won, is_final=True)
    won, held, _ = seat or Seat()
    chips = step.brought and step.brought + won
    return None if chips == (held or 0) else e.HoldSet(step.table, chips)
