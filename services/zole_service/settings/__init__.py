"""Every setting. Each is a flag, `--max-stake`, and an environment variable, `ZOLE_MAX_STAKE`."""

from dataclasses import dataclass

from zole_service.settings.guards import GuardSettings
from zole_service.settings.identity import IdentitySettings
from zole_service.settings.live import LiveSettings
from zole_service.settings.operations import OperationsSettings
from zole_service.settings.store import StoreSettings
from zole_service.settings.tables import TableSettings


@dataclass(frozen=True, kw_only=True)
class Settings(
    OperationsSettings, LiveSettings, GuardSettings, IdentitySettings, TableSettings, StoreSettings
):
    pass
