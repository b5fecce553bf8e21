"""The job that enters the events from before an upgrade or a break, a few histories at a time."""

from dataclasses import dataclass

from zole_service.eventstore.schedule import Schedule, ScheduledTask
from zole_service.features.register.filling import Filler
from zole_service.jobs.tasks import task
from zole_service.redis.now import Now


@dataclass(frozen=True)
class _Env:
    filler: Filler
    schedule: Schedule
    now: Now


@task("results", "register")
def backfill_register(env: _Env, scheduled: ScheduledTask) -> None:
    if env.filler.backfill():
        env.schedule.release([scheduled], env.now())
    else:
        env.schedule.caught_up(scheduled.id, scheduled.name, scheduled.seq, env.now())
