"""Every setting. Each is a flag, `--max-stake`, and an environment variable, `ZOLE_MAX_STAKE`."""

from dataclasses import dataclass

from zole_service.features.players.settings import IdentitySettings
from zole_service.features.tables.settings import TableSettings
from zole_service.http.settings import GuardSettings
from zole_service.settings.live import LiveSettings
from zole_service.settings.operations import OperationsSettings
from zole_service.settings.store import StoreSettings


@dataclass(frozen=True, kw_only=True)
class Settings(
    OperationsSettings, LiveSettings, GuardSettings, IdentitySettings, TableSettings, StoreSettings
):
    pass
