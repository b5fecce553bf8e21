"""Deleting a closed report, with the words that it holds, when its time is up."""

from dataclasses import dataclass

from zole_service.eventstore.schedule import Schedule, ScheduledTask
from zole_service.features.operations.report_store import Reports
from zole_service.jobs.tasks import task
from zole_service.redis.now import Now
from zole_service.store_format import MIGRATION


@dataclass(frozen=True)
class _Env:
    reports: Reports
    schedule: Schedule
    now: Now


@task("results", "report")
def expire_report(env: _Env, scheduled: ScheduledTask) -> None:
    report, now = env.reports.get(scheduled.id), env.now()
    if report and report.expires_at is not None:
        if now < report.expires_at:
            env.schedule.release([scheduled], report.expires_at)
            return
        env.reports.delete(report.filing)
    env.schedule.caught_up(scheduled.id, scheduled.name, scheduled.seq, now)


@MIGRATION
def schedule_expiry_of_reports(reports: Reports) -> None:
    reports.reindex()
