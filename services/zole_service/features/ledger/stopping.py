"""Taking a player out of the play for chips that a freeze, an exclusion or a limit forbids."""

from zole.commands import EndCredit
from zole.terms import SERVICE
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.extension_points import WITHDRAW_ENTRIES
from zole_service.features.ledger.restrictions import is_barred, past_loss_limit
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.listings import open_tables_of
from zole_service.features.tables.seating import leave_if_waiting
from zole_service.http.callers import PlayerId


def stop_forbidden_play(env: LedgerEnv, player: PlayerId) -> None:
    """Free their seats at waiting tables, and end the others after the deal in hand.

    It is safe to repeat. Settling first revokes the permit of any seat that is being taken.
    """
    wallet, now = env.accounts.wallet(player), env.accounts.now()
    if not (is_barred(wallet, now) or wallet.limits.loss.caps(now)):
        return
    wallet = env.bookkeeper.settle_wallet(player)
    for withdraw in env.hooks.of(WITHDRAW_ENTRIES) if is_barred(wallet, now) else ():
        withdraw(player)
    listed = [id for _, id in env.tables.index.walk(open_tables_of(player))]
    staked = [each for each in env.tables.load_readable(listed) if each.table.is_for_chips]
    # Waiting tables come first: leaving them may be enough to come within a loss limit.
    for loaded in sorted(staked, key=lambda each: each.table.status != "waiting"):
        is_unbounded = loaded.table.rules.buy_in is None
        if is_barred(wallet, now) or is_unbounded or past_loss_limit(wallet, 0, now):
            if player in leave_if_waiting(env.tables, loaded.id, player).players:
                env.tables.change(loaded.id, lambda _: CommandRequest(EndCredit(), SERVICE))
            wallet = env.bookkeeper.settle_wallet(player)
