"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players
from zole_service.features.review.store import Reviews
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.shares import Shares
from zole_service.jobs.queues import Queues
from zole_service.redis.now import Now


@dataclass(frozen=True)
class ReviewEnv:
    tables: Tables
    players: Players
    lookup: PlayerLookup
    now: Now


@dataclass(frozen=True)
class QueuedReviewEnv(ReviewEnv):
    """With the queue's Redis, which a report made at the command line does without."""

    reviews: Reviews
    queues: Queues
    shares: Shares
