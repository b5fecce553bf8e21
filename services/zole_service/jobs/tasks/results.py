"""A table has new results to project."""

from zole_service.bootstrap import Service
from zole_service.results.projecting import project_table
from zole_service.store.duties import Duty


def run(service: Service, duty: Duty) -> None:
    # A history that lost its tail can end before the mark, and the duty must still be cleared.
    seq = max(project_table(service, duty.table), duty.mark)
    service.duties.finish_feed(duty.table, "results", seq, service.now())
