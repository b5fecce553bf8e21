"""One deal's review: asked for by the API, made by a worker or a command, and kept for a day."""

import zole_bots
from zole.codec import Json
from zole_service.app import Service
from zole_service.eventstore.repository import Loaded
from zole_service.features.review.finished_deals import FinishedDeal, finished_deal
from zole_service.features.review.store import Reviews
from zole_service.jobs.queues import Queues

_KEEP_SECONDS = 24 * 3600


def reviews_of(service: Service) -> Reviews:
    return Reviews(service.queue_redis, service.keyring)


def ask_for_review(service: Service, loaded: Loaded, number: int) -> Json | None:
    """The review if it is ready. Otherwise None, and a worker has been asked to make it."""
    reviews, name = reviews_of(service), _name(finished_deal(service, loaded, number))
    review: Json | None = reviews.get(name)
    if review is None and reviews.claim(name):
        Queues(service.queue_redis).enqueue([(loaded.id, "review", number, 1)])
    return review


def make_review(service: Service, table_id: str, number: int) -> Json:
    """This loads the solver, so the API never calls it."""
    deal = finished_deal(service, service.tables.load(table_id), number)
    reviews, name = reviews_of(service), _name(deal)
    review: Json | None = reviews.get(name)
    if review is None:
        review = {"table": table_id, **zole_bots.review_deal(deal.result)}
        reviews.put(name, review, _KEEP_SECONDS)
    return review


def _name(deal: FinishedDeal) -> str:
    """By hash too: after a failover, the same number can be a deal that was played otherwise."""
    return f"{deal.table}-{deal.result['deal']}-{deal.head[:16]}"
