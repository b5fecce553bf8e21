"""The job that reviews, and one deal's review: asked for by the API, and kept for a day."""

import zole_bots
from zole.codec import Json
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.review.env import QueuedReviewEnv
from zole_service.features.review.report import REPORT_PREFIX, work_on_report
from zole_service.features.tables.finished_deals import FinishedDeal, finished_deal
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.jobs.tasks import task

_KEEP_SECONDS = 24 * 3600


def ask_for_review(env: QueuedReviewEnv, loaded: Loaded, number: int) -> Json | None:
    """The review if it is ready. Otherwise None, and a worker has been asked to make it."""
    reviews, name = env.reviews, _name(finished_deal(env.tables, loaded, number))
    review: Json | None = reviews.get(name)
    if review is None and reviews.claim(name):
        env.queues.enqueue([ScheduledTask(loaded.id, "review", number, 1)])
    return review


def make_review(env: QueuedReviewEnv, table_id: TableId, number: int) -> Json:
    """This loads the solver, so the API never calls it."""
    deal = finished_deal(env.tables, env.tables.load(table_id), number)
    reviews, name = env.reviews, _name(deal)
    review: Json | None = reviews.get(name)
    if review is None:
        review = {"table": table_id, **zole_bots.review_deal(deal.result)}
        reviews.put(name, review, _KEEP_SECONDS)
    return review


def _name(deal: FinishedDeal) -> str:
    """By hash too: after a failover, the same number can be a deal that was played otherwise."""
    return f"{deal.table}-{deal.result['deal']}-{deal.head[:16]}"


@task("reviews", "table", warm_up=zole_bots.warm_up, on_the_clock=False)
def review(env: QueuedReviewEnv, scheduled: ScheduledTask) -> None:
    """Review the deal whose number is the task's `seq`, or make the next part of a report."""
    if scheduled.id.startswith(REPORT_PREFIX):
        work_on_report(env, scheduled.id)
    else:
        make_review(env, TableId(scheduled.id), scheduled.seq)
