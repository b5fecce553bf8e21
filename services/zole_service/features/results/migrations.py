"""Bringing the results and ratings of earlier formats up to date. Every rating stands."""

from contextlib import suppress
from typing import Any

from zole_service.eventstore.earlier_followers import EarlierFollowers
from zole_service.eventstore.index import Listing
from zole_service.features.results import player_totals, sheets
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.followers import RESULTS
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.rating import RATINGS, rebuild_periods, update_hidden
from zole_service.features.results.sealed_hash import DamagedResultsError, players_with_totals
from zole_service.store_format import MIGRATION


@MIGRATION
def drop_chips_from_results(env: ResultsEnv) -> None:
    """Values in the old form are longer. `zole rebuild` mends a damaged one."""
    for player in set(players_with_totals(env.redis)):
        stored_hash = player_totals.totals_hash(env, player)
        with suppress(DamagedResultsError):
            revision, stored = stored_hash.revision(), stored_hash.read_all()
            stored_hash.write(
                revision, {name: _shorter(name, value) for name, value in stored.items()}
            )
        env.redis.delete(f"zole:account:{{{player}}}:order")
    for table_id in env.tables.ids():
        stored_hash = sheets.sheet_hash(env, table_id)
        with suppress(DamagedResultsError):
            revision, (position,) = stored_hash.read(sheets.POSITION)
            if position and len(position) == 7:
                stored_hash.write(revision, {sheets.POSITION: position[:3] + position[4:6]})


def _shorter(name: str, value: list[Any]) -> list[Any]:
    return value[-2:] if name == player_totals.TOTAL else [value[0], *value[-2:]]


@MIGRATION
def add_leaderboards(env: RatingsEnv) -> None:
    env.ratings.end_rules(1, env.ratings.last_place())
    update_hidden(env, env.ratings.players())
    rebuild_periods(env)


@MIGRATION
def stop_rating_regulars(env: RatingsEnv) -> None:
    env.ratings.end_rules(2, max(env.ratings.last_place(), Listing(env.now(), "").cursor))


@MIGRATION
def follow_pending_results(earlier: EarlierFollowers) -> None:
    """One task, `results`, both projected a table and rated it."""
    earlier.hand_over("results", "table", RESULTS, RATINGS)
