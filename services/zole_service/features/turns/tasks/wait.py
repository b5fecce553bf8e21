"""The end of a table's wait: for players, or for anyone to touch an untimed table."""

from zole import Actor
from zole.commands import EndWait
from zole.timing import wait_ends
from zole_service.app import Service
from zole_service.eventstore.repository import Loaded, Order
from zole_service.eventstore.schedule import Duty


def run(service: Service, duty: Duty) -> None:
    service.tables.change(duty.table, _order)


def _order(loaded: Loaded) -> Order | None:
    due = wait_ends(loaded.table)
    return Order(EndWait(), Actor("service")) if due is not None and due <= loaded.now else None
