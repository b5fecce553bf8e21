"""Bringing the first release's ratings up to date. Every one of them stands."""

from zole_service.features.ratings.env import RatingsEnv
from zole_service.features.ratings.hiding import follow_records
from zole_service.features.ratings.judging import RATED_AS_BEFORE
from zole_service.features.ratings.rating import rebuild_periods
from zole_service.store_format import MIGRATION


@MIGRATION
def add_leaderboards(env: RatingsEnv) -> None:
    env.redis.set(RATED_AS_BEFORE, env.ratings.last_place(), nx=True)
    follow_records(env, env.ratings.players())
    rebuild_periods(env)
