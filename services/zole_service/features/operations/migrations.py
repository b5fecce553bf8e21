"""Storing the credit limit that a flag gives."""

from zole_service.features.operations.credit import set_credit_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.store_format import STORE_SETTINGS


@STORE_SETTINGS
def store_credit_limit(env: OperationsEnv) -> None:
    if (given := env.settings.credit_limit) is not None:
        limit, why = None if given == "unlimited" else given, Justification("other", "By a flag.")
        if limit != env.bookkeeper.house.policy().credit_limit:
            set_credit_limit(env, env.log.command_line_operator(), limit, why)
