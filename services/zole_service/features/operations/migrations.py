"""Storing the house's policy, where an earlier release's tables or flags give it."""

from dataclasses import fields

from zole.terms import SERVICE
from zole_service.features.operations.credit import set_credit_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.house_terms import set_house_terms
from zole_service.features.operations.justification import Justification
from zole_service.features.operators.house import CreditLimitSet
from zole_service.features.operators.settings import HouseSettings
from zole_service.store_format import MIGRATION, STORE_SETTINGS


@MIGRATION
def note_earlier_credit(env: OperationsEnv) -> None:
    """Formats 1 and 2 did not store the limit, but under one every staked table got a buy-in."""
    house = env.bookkeeper.house
    tables = (loaded.table for loaded in env.tables.load_readable(env.tables.ids()))
    if not house.policy().is_set and any(x.is_for_chips and x.rules.buy_in is None for x in tables):
        house.record(SERVICE, CreditLimitSet(None))


@STORE_SETTINGS
def store_credit_limit(env: OperationsEnv) -> None:
    if (given := env.settings.credit_limit) is not None:
        limit, why = None if given == "unlimited" else given, Justification("other", "By a flag.")
        if limit != env.bookkeeper.house.policy().credit_limit:
            set_credit_limit(env, env.log.command_line_operator(), limit, why)


@STORE_SETTINGS
def store_house_terms(env: OperationsEnv) -> None:
    if all(getattr(env.settings, flag.name) is None for flag in fields(HouseSettings)):
        return  # So that a process starts even if the policy cannot be read.
    terms = env.settings.laid_over(env.bookkeeper.house.policy().terms)
    set_house_terms(env, env.log.command_line_operator(), terms)
