"""A player's own limits, as they and operators are shown them."""

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.ledger.repository import Accounts
from zole_service.http.callers import PlayerId


def present_limits(accounts: Accounts, player: PlayerId) -> Json:
    wallet, now = accounts.wallet(player), accounts.now()
    until, loss, deposit = wallet.limits
    shown: Json = {"excluded_until": format_instant(until) if now < until else None, "pending": []}
    for name, limit, used in (
        ("loss", loss.at(now), wallet.loss_used),
        ("deposit", deposit.at(now), wallet.deposited.of),
    ):
        chips, period = limit.cap or (None, None)
        shown |= {f"{name}_limit": chips, f"{name}_period": period}
        shown[f"{name}_used"] = period and used(period, now)
        if limit.next_from is not None:
            chips, period = limit.next or (None, None)
            waiting = {"limit": f"{name}_limit", "chips": chips, "period": period}
            shown["pending"].append(waiting | {"from": format_instant(limit.next_from)})
    return shown
