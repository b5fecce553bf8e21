"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.schedule import Schedule
from zole_service.features.tables.repository import Tables
from zole_service.features.turns.bot_shares import BotShares
from zole_service.monitoring.heartbeats import Heartbeats


@dataclass(frozen=True)
class TurnsEnv:
    tables: Tables
    keyring: Keyring
    schedule: Schedule
    heartbeats: Heartbeats
    shares: BotShares
