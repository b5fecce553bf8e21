"""What the operator allows at tables."""

from dataclasses import dataclass

from zole.rules import RANGES
from zole.tournaments import terms as tournaments
from zole_service.http.settings import HttpSettings, rate
from zole_service.settings import setting


@dataclass(frozen=True, kw_only=True)
class TableSettings(HttpSettings):
    max_stake: int = setting(
        1_000, "The highest stake, in chips a point.", least=0, most=RANGES["stake"][1]
    )
    max_entry_fee: int = setting(
        10_000,
        "The highest entry fee of a tournament, in chips.",
        least=0,
        most=tournaments.RANGES["entry_fee"][1],
    )
    waiting_seconds: int = setting(
        86_400, "How long a table waits for its seats to fill before it expires.", least=1
    )
    max_open_tables: int = setting(
        200, "How many tables a player may sit at at once. Lifted with the rate limits.", least=1
    )
    guest_stakes: bool = setting(True, "Whether guests may sit at tables with a stake.")
    tables_per_hour: int = rate(1_000, "Tables that one player creates or asks to be matched to.")
    chains_per_hour: int = rate(600, "Entropy chains that one player starts at their seats.")
