"""The flag that sets the store's credit limit."""

from dataclasses import dataclass
from typing import Literal

from zole.rules import MOST_CHIPS
from zole_service.settings import Section, setting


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
