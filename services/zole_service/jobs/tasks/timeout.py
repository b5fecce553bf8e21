"""The move for a seat whose clock has run out."""

from zole.timing import timeout_due
from zole_service.bootstrap import Service
from zole_service.jobs.turns import take_turn
from zole_service.store.duties import Duty


def run(service: Service, duty: Duty) -> None:
    take_turn(service, duty, timeout_due, lambda _: "timeout")
