"""Ending the reservations of requests that were cut short."""

from contextlib import suppress

from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.ledger.account import reserved_for
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.repository import RESERVATION_MS
from zole_service.http.callers import PlayerId
from zole_service.jobs.tasks import task


@task("results", "wallet")
def end_reservations(bookkeeper: Bookkeeper, scheduled: ScheduledTask) -> None:
    loaded = bookkeeper.accounts.load(scheduled.id)
    for purpose, reservation in loaded.state.reservations.items():
        if reservation.at + RESERVATION_MS <= loaded.now:
            with suppress(*UNREADABLE):  # It stays due, and is tried again.
                bookkeeper.settle(PlayerId(scheduled.id), reserved_for(purpose))
