"""Storing the house's policy, where flags give it."""

from dataclasses import fields

from zole_service.features.operations.credit import set_credit_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.house_terms import set_house_terms
from zole_service.features.operations.justification import Justification
from zole_service.features.operators.settings import HouseSettings
from zole_service.store_format import STORE_SETTINGS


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
