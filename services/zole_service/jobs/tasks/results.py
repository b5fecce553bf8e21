"""A table has new results to project."""

from zole_service.bootstrap import Service
from zole_service.store.duties import Duty


def run(service: Service, duty: Duty) -> None:
    service.duties.finish_feed(duty.table, "results", duty.mark, service.now())
