"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.schedule import Schedule
from zole_service.features.site.settings import HealthSettings
from zole_service.jobs.tasks import Tasks
from zole_service.monitoring.heartbeats import Heartbeats
from zole_service.monitoring.totals import Totals
from zole_service.parts import Parts
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client


@dataclass(frozen=True)
class HealthEnv:
    settings: HealthSettings
    redis: Client
    heartbeats: Heartbeats
    schedule: Schedule
    totals: Totals
    tasks: Tasks
    now: Now
    # The queue and the followers are built when asked about so that /healthz needs neither.
    parts: Parts
