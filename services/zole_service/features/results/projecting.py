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
    damage: list[DamagedResultsError] = []

    def attempt() -> bool | None:
        # Accounts are read before the sheet is, so an older share never overwrites a newer one.
        opened = {}
        for player in unposted:
            try:
                opened[player] = player_totals.read_account(env, player, table_id)
            except DamagedResultsError as error:
                damage.append(error)
        position = sheets.write_up(env, table_id)
        unposted[:] = [
            player
            for player, account in opened.items()
            if (share := player_totals.share_of(position, player))
            and not player_totals.post(env, player, table_id, account, share)
        ]
        return None if unposted else True

    retry(attempt, "account")
    if damage:
        raise damage[0]
