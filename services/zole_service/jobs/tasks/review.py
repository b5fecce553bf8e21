"""The review of the deal whose number is the duty's mark, or the next part of a report."""

from zole_service.bootstrap import Service
from zole_service.review.deal_reviews import make_review
from zole_service.review.report import REPORT_PREFIX, work_on_report
from zole_service.store.duties import Duty


def run(service: Service, duty: Duty) -> None:
    if duty.table.startswith(REPORT_PREFIX):
        work_on_report(service, duty.table)
    else:
        make_review(service, duty.table, duty.mark)
