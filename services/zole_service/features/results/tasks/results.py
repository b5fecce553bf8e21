"""A table has new results to project."""

from zole_service.app import Service
from zole_service.eventstore.schedule import Duty
from zole_service.features.results.projecting import project_table


def run(service: Service, duty: Duty) -> None:
    # A history that lost its tail can end before the mark, and the duty must still be cleared.
    seq = max(project_table(service, duty.table), duty.mark)
    service.duties.finish_feed(duty.table, "results", seq, service.now())
