"""Bringing every projection of one table up to date. Safe to repeat, and to stop at any point."""

from zole_service.features.results import player_totals, sheets
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.sealed_hash import DamagedResultsError
from zole_service.features.tables.ids import TableId
from zole_service.retries import retry


def project_table(env: ResultsEnv, table_id: TableId) -> None:
    """A damaged account raises, but only once the other players' are up to date."""
    loaded = env.tables.load(table_id)
    if not loaded.table.deals_started:
        return
    unposted = loaded.players
    damaged: set[str] = set()

    def attempt() -> bool | None:
        # Accounts are read before the sheet is, so an older share never overwrites a newer one.
        opened = player_totals.read_accounts(env, unposted, table_id)
        damaged.update(player for player in unposted if player not in opened)
        position = sheets.update_sheet(env, table_id)
        shares = [
            (p, account, player_totals.share_of(position, p)) for p, account in opened.items()
        ]
        unposted[:] = player_totals.post(env, table_id, shares)
        return None if unposted else True

    retry(attempt, "account")
    if damaged:
        raise DamagedResultsError
