"""Finishing the enforcement of a credit limit, if whoever set it was cut short."""

from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.operations.credit import enforce_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.jobs.tasks import task


@task("results", "house")
def enforce_credit_limit(env: OperationsEnv, scheduled: ScheduledTask) -> None:
    enforce_limit(env)
