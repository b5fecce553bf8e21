"""Rating each table as it closes."""

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.judging import as_rated
from zole_service.features.results.ratings.rating import rate
from zole_service.features.tables.aggregate import TABLES


def _rate(env: RatingsEnv, commits: list[Commit]) -> None:
    for commit in commits:
        if (loaded := env.tables.load_if_any(commit.id)) and as_rated(loaded):
            rate(env, loaded.id)


RATINGS = Follower("ratings", {TABLES: {"table_closed"}}, _rate)
