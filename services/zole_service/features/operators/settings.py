"""The first operator's token, and the flag that sets the store's credit limit."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from zole.rules import MOST_CHIPS
from zole_service.settings import Section, StoreSettings, setting


@dataclass(frozen=True, kw_only=True)
class OperatorSettings(StoreSettings):
    operator_token: str | None = setting(
        None, "An operator's token. Without it, one is made and kept in the data folder."
    )

    @property
    def operator_token_file(self) -> Path:
        return self.data_dir / "operator-token"


@dataclass(frozen=True, kw_only=True)
class HouseSettings(Section):
    credit_limit: int | Literal["unlimited"] | None = setting(
        None,
        "How many chips below zero a player with a login may go, or `unlimited`. It is kept in the "
        "store, whose limit applies without it. Deposits and withdrawals need one.",
        least=0,
        most=MOST_CHIPS,
        stored=True,
    )
