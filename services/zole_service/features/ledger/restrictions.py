"""What a freeze, an exclusion and a player's own limits keep a wallet from doing."""

from zole.instants import Instant, format_instant
from zole_service.features.ledger.account import Account
from zole_service.features.ledger.transfers import Transfer
from zole_service.features.players.accounts import FOR_GOOD
from zole_service.problems import ProblemError


def stake_refusal(wallet: Account, chips: int, now: Instant) -> ProblemError | None:
    """Why the wallet may not stake these chips, if so. 0 stands for a seat with no buy-in."""
    if barred := frozen(wallet, now, 403) or excluded(wallet, now, 403):
        return barred
    if not chips and wallet.limits.loss.caps(now):
        detail = "With a loss limit you can sit only at a table that has a buy-in. Choose another."
        return ProblemError(409, "no_buy_in", detail)
    return past_loss_limit(wallet, chips, now)


def payment_refusal(wallet: Account, transfer: Transfer, now: Instant) -> ProblemError | None:
    """An excluded player can still withdraw. An operator's correction is never restricted."""
    if transfer.kind == "withdrawal":
        return frozen(wallet, now, 409)
    if transfer.kind != "deposit":
        return None
    if barred := frozen(wallet, now, 409) or excluded(wallet, now, 409):
        return barred
    for most, period in wallet.limits.deposit.caps(now):
        if transfer.chips > (left := max(0, most - wallet.deposited.of(period, now))):
            detail = f"The player's deposit_limit is {most:,} chips a {period}. {left:,} are left."
            return ProblemError(409, "deposit_limit_reached", detail)
    return None


def is_barred(wallet: Account, now: Instant) -> bool:
    return now < max(wallet.frozen_until, wallet.limits.excluded_until)


def past_loss_limit(wallet: Account, chips: int, now: Instant) -> ProblemError | None:
    for most, period in wallet.limits.loss.caps(now):
        if (used := wallet.loss_used(period, now)) + chips > most:
            detail = (
                f"Your loss_limit is {most:,} chips a {period}, and {used:,} are lost or at stake. "
                f"This would stake {chips:,} more."
            )
            return ProblemError(409, "loss_limit_reached", detail)
    return None


def frozen(wallet: Account, now: Instant, status: int) -> ProblemError | None:
    if now >= (until := wallet.frozen_until):
        return None
    how_long = "" if until == FOR_GOOD else f" until {format_instant(until)}"
    return ProblemError(status, "wallet_frozen", f"An operator has frozen this wallet{how_long}.")


def excluded(wallet: Account, now: Instant, status: int) -> ProblemError | None:
    if now >= (until := wallet.limits.excluded_until):
        return None
    detail = f"This player chose not to stake or deposit until {format_instant(until)}."
    return ProblemError(status, "player_excluded", detail)
