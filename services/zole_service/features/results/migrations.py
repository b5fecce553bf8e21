"""Opening wallets with the balances that the first release kept."""

from contextlib import suppress
from functools import partial

from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger.deciding import FollowTable
from zole_service.features.ledger.events import ResultPosted
from zole_service.features.ledger.rebuilding import players_in_log
from zole_service.features.ledger.state import Wallet
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.results import accounts
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.sealed_hash import DamagedResultsError, account_holders
from zole_service.store_format import MIGRATION


@MIGRATION
def carry_balances_over(env: ResultsEnv) -> None:
    """From the accounts, so tables that cannot be read count too. `zole rebuild` mends damage."""
    for player in {*account_holders(env.redis), *players_in_log(env.log)}:
        with suppress(DamagedResultsError, DamagedLogError, *UNREADABLE):
            stored = accounts.account_book(env, player).read_all()[0]
            stored.pop(accounts.TOTAL, None)
            shares = {table: accounts.Share(*share) for table, share in stored.items()}
            env.bookkeeper.wallets.update(player, partial(_carry_over, shares))
            env.bookkeeper.follow_log(player)


def _carry_over(shares: dict[str, accounts.Share], wallet: Wallet) -> list[FollowTable]:
    return [
        FollowTable(
            table,
            share.seq,
            share.chips,
            closed=share.is_final,
            results=(ResultPosted(table, "carried_over", share.chips, share.seq),),
        )
        for table, share in shares.items()
        if share.chips_a_point and table not in wallet.stakes and table not in wallet.settled
    ]
