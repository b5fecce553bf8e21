"""The parts that this feature's routes need."""

from dataclasses import dataclass

from zole_service.features.notices.sending import Notices
from zole_service.features.tables.views import Views
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets


@dataclass(frozen=True)
class NoticesEnv:
    live: Live
    tickets: Tickets
    notices: Notices
    views: Views
