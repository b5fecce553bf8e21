"""Taking a backup, while play goes on."""

from collections.abc import Callable
from functools import partial
from typing import IO

from zole.instants import format_instant
from zole.terms import Actor
from zole_service.app import Service
from zole_service.features.backup.contents import Contents
from zole_service.features.backup.file import Secrets, write_backup
from zole_service.features.backup.stages import keys_in_order
from zole_service.features.operators.first_token import operator_token_file
from zole_service.features.operators.recording import record
from zole_service.redis.copying import read_keys


def back_up(
    service: Service, by: Actor, target: IO[bytes], progress: Callable[[], object] = lambda: None
) -> Contents:
    """It holds every live hand, so it is logged like any other look at them."""
    contents = Contents(made_at=format_instant(record(service, by, "backup").at))
    pieces = contents.counting(read_keys(service.redis, keys_in_order(service.redis)), progress)
    contents.sha256 = write_backup(target, contents.made_at, pieces, partial(_secrets, service))
    contents.operator_token = _secrets(service).operator_token is not None
    return contents


def _secrets(service: Service) -> Secrets:
    token_file = operator_token_file(service.settings)
    token = token_file.read_text(encoding="utf-8-sig") if token_file.exists() else None
    return Secrets(service.keyring.path.read_text(encoding="utf-8-sig"), token)
