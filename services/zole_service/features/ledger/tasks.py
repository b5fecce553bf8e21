"""Ending the reservations of requests that were cut short."""

from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.http.callers import PlayerId
from zole_service.jobs.tasks import task


@task("results", "wallet")
def end_reservations(bookkeeper: Bookkeeper, scheduled: ScheduledTask) -> None:
    bookkeeper.end_expired_reservations(PlayerId(scheduled.id))
