"""Bringing the first release's ratings up to date. Every one of them stands."""

from zole_service.eventstore.earlier_followers import EarlierFollowers
from zole_service.features.ratings.env import RatingsEnv
from zole_service.features.ratings.followers import RATINGS
from zole_service.features.ratings.hiding import update_hidden
from zole_service.features.ratings.rating import rebuild_periods
from zole_service.features.results.followers import RESULTS
from zole_service.store_format import MIGRATION


@MIGRATION
def add_leaderboards(env: RatingsEnv) -> None:
    env.ratings.end_rules_1()
    update_hidden(env, env.ratings.players())
    rebuild_periods(env)


@MIGRATION
def follow_pending_results(earlier: EarlierFollowers) -> None:
    """One task, `results`, both projected a table and rated it."""
    earlier.hand_over("results", "table", RESULTS, RATINGS)
