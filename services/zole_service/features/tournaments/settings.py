"""What the operator allows in tournaments."""

from dataclasses import dataclass

from zole_service.features.tables.settings import TableSettings
from zole_service.http.settings import rate


@dataclass(frozen=True, kw_only=True)
class TournamentSettings(TableSettings):
    tournaments_per_hour: int = rate(
        10, "Tournaments that one player creates, and as many seasons."
    )
    entries_per_hour: int = rate(120, "Entries into tournaments, by one player.")
    tournament_acts_per_hour: int = rate(
        5_000, "Names, results and other changes that one organiser or assistant sends."
    )
