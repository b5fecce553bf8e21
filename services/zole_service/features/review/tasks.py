"""The review of the deal whose number is the task's `seq`, or the next part of a report."""

import zole_bots
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.review.deal_reviews import make_review
from zole_service.features.review.env import QueuedReviewEnv
from zole_service.features.review.report import REPORT_PREFIX, work_on_report
from zole_service.features.tables.ids import TableId
from zole_service.jobs.tasks import task


@task("reviews", "table", warm_up=zole_bots.warm_up, on_the_clock=False)
def review(env: QueuedReviewEnv, scheduled: ScheduledTask) -> None:
    if scheduled.id.startswith(REPORT_PREFIX):
        work_on_report(env, scheduled.id)
    else:
        make_review(env, TableId(scheduled.id), scheduled.seq)
