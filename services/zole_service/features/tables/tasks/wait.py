"""The end of a table's wait: for players, or for anyone to touch an untimed table."""

from zole import Actor
from zole.commands import EndWait
from zole.timing import wait_ends
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.repository import Loaded
from zole_service.jobs.tasks import task


@task("timeouts", "table")
def wait(env: TurnsEnv, scheduled: ScheduledTask) -> None:
    env.tables.change(scheduled.id, _request)


def _request(loaded: Loaded) -> CommandRequest | None:
    due = wait_ends(loaded.table)
    return (
        CommandRequest(EndWait(), Actor("service"))
        if due is not None and due <= loaded.now
        else None
    )
