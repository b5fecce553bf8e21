"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.outbox import Outbox
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players
from zole_service.features.results.ratings.store import Ratings
from zole_service.features.tables.repository import Tables
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client


@dataclass(frozen=True)
class RatingsEnv:
    ratings: Ratings
    tables: Tables
    players: Players
    lookup: PlayerLookup
    outbox: Outbox
    redis: Client
    now: Now
