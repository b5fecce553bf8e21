"""Bringing a table's sheet and its players' totals up to date, when it ends a deal or closes.

It is safe to repeat, and to stop at any point.
"""

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.results import player_totals, sheets
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.sealed_hash import DamagedResultsError
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId
from zole_service.retries import retry


def project_table(env: ResultsEnv, table_id: TableId) -> None:
    """One player's damaged totals raise, but only once the other players' are up to date."""
    loaded = env.tables.load(table_id)
    if not loaded.table.deals_started:
        return
    unposted = loaded.players
    damaged: set[str] = set()

    def attempt() -> bool | None:
        # Totals are read before the sheet is, so an older share never overwrites a newer one.
        opened = player_totals.read_each(env, unposted, table_id)
        damaged.update(player for player in unposted if player not in opened)
        position = sheets.update_sheet(env, table_id)
        shares = [(p, own, player_totals.share_of(position, p)) for p, own in opened.items()]
        unposted[:] = player_totals.post(env, table_id, shares)
        return None if unposted else True

    retry(attempt, "account")
    if damaged:
        raise DamagedResultsError


def _project(env: ResultsEnv, commits: list[Commit]) -> None:
    for table_id in dict.fromkeys(commit.id for commit in commits):
        project_table(env, TableId(table_id))


RESULTS = Follower("results", {TABLES: {"deal_finished", "table_closed"}}, _project)
