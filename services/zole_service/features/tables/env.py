"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.features.house.repository import House
from zole_service.features.operators.log import OperatorLog
from zole_service.features.tables.chat_modes import ChatModes
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.settings import TableSettings
from zole_service.features.tables.shares import Shares
from zole_service.features.tables.views import Views
from zole_service.hooks import Hooks
from zole_service.redis.protocol import Client


@dataclass(frozen=True)
class TablesEnv:
    settings: TableSettings
    redis: Client
    keyring: Keyring
    tables: Tables
    views: Views
    log: OperatorLog
    chat_modes: ChatModes
    shares: Shares
    hooks: Hooks
    house: House
