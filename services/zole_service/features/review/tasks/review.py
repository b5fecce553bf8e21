"""The review of the deal whose number is the duty's mark, or the next part of a report."""

from zole_service.app import Service
from zole_service.eventstore.schedule import Duty
from zole_service.features.review.deal_reviews import make_review
from zole_service.features.review.report import REPORT_PREFIX, work_on_report


def run(service: Service, duty: Duty) -> None:
    if duty.table.startswith(REPORT_PREFIX):
        work_on_report(service, duty.table)
    else:
        make_review(service, duty.table, duty.mark)
