"""The first operator's token: given as a setting, or else made once and kept in a file."""

import secrets

from zole_service import secret_files
from zole_service.features.operators.settings import OperatorSettings
from zole_service.problems import StartupError


def operator_token(settings: OperatorSettings) -> str:
    if settings.operator_token:
        return settings.operator_token
    path = settings.operator_token_file
    try:
        token = secret_files.read_or_create(path, lambda: f"zo_{secrets.token_hex(24)}\n").strip()
    except (OSError, UnicodeError) as error:
        raise StartupError(f"Cannot read the operator token in {path}: {error}") from error
    if not token:
        raise StartupError(f"{path} is empty. Delete it to have a new operator token made.")
    return token
