"""What the operator allows in tournaments."""

from dataclasses import dataclass

from zole.tournaments.terms import RANGES
from zole_service.features.tables.settings import TableSettings
from zole_service.http.settings import rate
from zole_service.settings import setting


@dataclass(frozen=True, kw_only=True)
class TournamentSettings(TableSettings):
    max_entry_fee: int = setting(
        10_000,
        "The highest entry fee of a tournament, in chips.",
        least=0,
        most=RANGES["entry_fee"][1],
    )
    tournaments_per_hour: int = rate(10, "Tournaments that one player creates.")
    entries_per_hour: int = rate(120, "Entries into tournaments, by one player.")
