"""Ending suspensions, and enforcing a credit limit if whoever set it was cut short."""

from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.operations import sanctions
from zole_service.features.operations.credit import enforce_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.http.callers import PlayerId
from zole_service.jobs.tasks import task


@task("results", "house")
def enforce_credit_limit(env: OperationsEnv, scheduled: ScheduledTask) -> None:
    enforce_limit(env)


@task("results", "player")
def end_suspension(env: OperationsEnv, scheduled: ScheduledTask) -> None:
    sanctions.apply(env, PlayerId(scheduled.id), "suspension")
