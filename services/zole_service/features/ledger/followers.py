"""Releasing holds as tables change, and telling players that their chips have moved.

Between batches, the follower of holds notes the balances that statements start from.
"""

import structlog

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.followers import Follower
from zole_service.features.ledger.env import WalletEnv
from zole_service.features.ledger.events import ChipsMoved, ResultPosted
from zole_service.features.ledger.repository import WALLETS
from zole_service.features.notices import kinds
from zole_service.features.notices.sending import Addressed, Notices
from zole_service.features.tables.aggregate import TABLES
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError

_MOVEMENTS = {"chips_moved", "result_posted"}
_log = structlog.get_logger()


def _release(env: WalletEnv, commits: list[Commit]) -> None:
    for commit in commits:
        # A table that is made with its bots has never held anything.
        for loaded in env.tables.load_readable([commit.id] if commit.first_seq > 1 else []):
            for player in (
                _concerned(env, commit, loaded.players) if loaded.table.rules.buy_in else ()
            ):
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


def _concerned(env: WalletEnv, commit: Commit, seated: list[PlayerId]) -> set[PlayerId]:
    """Those at the table, and whoever the commit took out of a seat."""
    if "seat_vacated" in commit.types:
        try:
            return {*seated, *env.tables.replay(commit.id, commit.first_seq - 1).players}
        except UNREADABLE as error:
            _log.error("hold_not_released", table=commit.id, finding=str(error))
    return set(seated)


def _tell_players(notices: Notices, commits: list[Commit]) -> None:
    news = []
    for commit in commits:
        for seq, event in commit.events(_MOVEMENTS):
            moved: ChipsMoved | ResultPosted = event
            if moved.chips and moved.kind != "carried_over":
                notice = kinds.ChipsMoved(moved.table, moved.chips, moved.kind)
                news.append(Addressed(PlayerId(commit.id), notice, f"{commit.head.hash} {seq}"))
    notices.send_all(news)


CHIP_NOTICES = Follower("chip-notices", {WALLETS: _MOVEMENTS}, _tell_players, reads_imports=False)
