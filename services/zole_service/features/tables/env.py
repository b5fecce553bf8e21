"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.schedule import Schedule
from zole_service.features.operators.house import House
from zole_service.features.operators.log import OperatorLog
from zole_service.features.tables.bot_throttle import BotThrottle
from zole_service.features.tables.chat_modes import ChatModes
from zole_service.features.tables.refusal_store import Refusals
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.settings import TableSettings
from zole_service.features.tables.shares import Shares
from zole_service.features.tables.views import Views
from zole_service.hooks import Hooks
from zole_service.monitoring.heartbeats import Heartbeats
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


@dataclass(frozen=True)
class MovesEnv:
    tables: Tables
    views: Views
    refusals: Refusals
    log: OperatorLog


@dataclass(frozen=True)
class TurnsEnv:
    tables: Tables
    keyring: Keyring
    schedule: Schedule
    heartbeats: Heartbeats
    throttle: BotThrottle
