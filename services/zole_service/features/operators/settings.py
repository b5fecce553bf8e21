"""The first operator's token, and the flags that set the house's policy in the store."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from zole.rules import MOST_CHIPS, RANGES
from zole_service.features.operators.terms import HouseTerms, Organisers
from zole_service.problems import StartupError
from zole_service.settings import Section, StoreSettings, setting


@dataclass(frozen=True, kw_only=True)
class OperatorSettings(StoreSettings):
    operator_token: str | None = setting(
        None, "An operator's token. Without it, one is made and kept in the data folder."
    )

    @property
    def operator_token_file(self) -> Path:
        return self.data_dir / "operator-token"


def _stored_setting(purpose: str, least: int | None = None, most: int | None = None) -> Any:
    return setting(None, f"{purpose} It is kept in the store.", least=least, most=most, stored=True)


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
    rake: float | None = _stored_setting(
        "The percentage of each seat's net win that new staked tables take. At first 0.", 0, 100
    )
    rake_cap: int | Literal["unlimited"] | None = _stored_setting(
        "The most chips that the rake takes from a seat, or `unlimited`.", 1, MOST_CHIPS
    )
    stakes: str | None = _stored_setting("The stakes that are offered, as `1,5,10`, or `any`.")
    max_staked_turn_seconds: int | Literal["unlimited"] | None = _stored_setting(
        "The longest turn at a staked table, or `unlimited`.", 10, RANGES["turn_seconds"][1]
    )
    max_staked_deals: int | Literal["unlimited"] | None = _stored_setting(
        "The most deals of a staked table, or `unlimited`.", *RANGES["deals"]
    )
    organisers: str | None = _stored_setting(
        "Who may organise a tournament: `anyone`, `logins` or `operators`."
    )
    paid_organisers: str | None = _stored_setting("The same, for a tournament with an entry fee.")

    def laid_over(self, terms: HouseTerms) -> HouseTerms:
        """The terms, with whatever these flags give in place of what they had."""
        given: dict[str, Any] = {}
        if self.rake is not None:
            if round(self.rake, 2) != self.rake:
                raise StartupError("--rake must be a percentage with two decimals at most.")
            given["rake_basis_points"] = round(self.rake * 100)
        if self.stakes is not None:
            given["stakes"] = _stakes(self.stakes)
        for name in ("rake_cap", "max_staked_turn_seconds", "max_staked_deals"):
            if (most := getattr(self, name)) is not None:
                given[name] = None if most == "unlimited" else most
        for name in ("organisers", "paid_organisers"):
            if (who := getattr(self, name)) is not None:
                if who not in get_args(Organisers):
                    flag = name.replace("_", "-")
                    raise StartupError(f"--{flag} must be anyone, logins or operators.")
                given[name] = who
        return terms._replace(**given)


def _stakes(text: str) -> tuple[int, ...] | None:
    if text == "any":
        return None
    if not re.fullmatch(r"\d{1,10}(, *\d{1,10})*", text):
        raise StartupError("--stakes must be whole numbers with commas between, or `any`.")
    return tuple(sorted(set(map(int, text.split(","))) - {0}))
