"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.tables.repository import Tables
from zole_service.features.tables.views import Views
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets


@dataclass(frozen=True)
class WatchingEnv:
    live: Live
    tickets: Tickets
    tables: Tables
    views: Views
