"""Bringing every projection of one table up to date. Safe to repeat, and to stop at any point."""

from zole_service.app import Service
from zole_service.features.ratings import rating
from zole_service.features.results import accounts, sheets
from zole_service.features.results.books import DamagedResultsError


def project_table(service: Service, table_id: str) -> int:
    """Returns the number of the last event that is now in every projection."""
    loaded = service.tables.load(table_id)
    if not loaded.table.deals_started:
        return loaded.head.seq
    players = [seat.player for seat in loaded.table.seats if seat.player is not None]
    damage = None
    while True:
        # Accounts are read before the sheet is, so an older share never overwrites a newer one.
        opened = {}
        for player in players:
            try:
                opened[player] = accounts.read_account(service, player, table_id)
            except DamagedResultsError as error:
                damage = error
        position = sheets.write_up(service, table_id)
        players = [
            player
            for player, account in opened.items()
            if (share := accounts.share_of(position, player))
            and not accounts.post(service, player, table_id, account, share)
        ]
        if not players:
            break
    if rating.as_rated(loaded):
        rating.rate(service, table_id)
    if damage is not None:
        raise damage
    return loaded.head.seq
