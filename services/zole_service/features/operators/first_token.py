"""The first operator's token: given as a setting, or else made once and kept in a file."""

import secrets
from pathlib import Path

from zole_service import secret_files
from zole_service.processes.failure import StartupError
from zole_service.settings import Settings


def operator_token_file(settings: Settings) -> Path:
    return settings.data_dir / "operator-token"


def operator_token(settings: Settings) -> str:
    if settings.operator_token:
        return settings.operator_token
    path = operator_token_file(settings)
    try:
        token = secret_files.read_or_create(path, lambda: f"zo_{secrets.token_hex(24)}\n").strip()
    except (OSError, UnicodeError) as error:
        raise StartupError(f"Cannot read the operator token in {path}: {error}") from error
    if not token:
        raise StartupError(f"{path} is empty. Delete it to have a new operator token made.")
    return token
