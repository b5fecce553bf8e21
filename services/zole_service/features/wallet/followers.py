"""Releasing holds when a seat is given up, a bot sits down, or a table closes.

Between batches, the same follower notes the balances that statements start from.
"""

import structlog

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.followers import Follower
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.wallet.env import WalletEnv
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError

_log = structlog.get_logger()


def _release(env: WalletEnv, commits: list[Commit]) -> None:
    for commit in commits:
        # A table that is made with its bots has never held anything.
        for loaded in env.tables.load_readable([commit.id] if commit.first_seq > 1 else []):
            left = [PlayerId(commit.by.id or "")] if "seat_vacated" in commit.types else []
            for player in (*left, *loaded.players) if loaded.table.rules.buy_in else ():
                try:
                    env.bookkeeper.follow_table(player, loaded.id)
                except UNREADABLE as error:
                    _log.error("hold_not_released", table=loaded.id, finding=str(error))


def _turn_page(env: WalletEnv) -> bool:
    try:
        return env.balances.turn_page()
    except ProblemError:
        return False  # A register that cannot be read must not keep chips held.


HOLDS = Follower(
    "holds",
    {TABLES: {"seat_vacated", "bot_seated", "table_closed"}},
    _release,
    between=_turn_page,
    reads_imports=False,
)
