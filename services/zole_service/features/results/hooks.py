"""How results and ratings are rebuilt and verified, and their part in a player's download."""

from zole.codec import Json
from zole_service.features.players.extension_points import ERASE, OWN_DATA, SUSPENSION
from zole_service.features.results.checking import disagreements
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.player_totals import read_total
from zole_service.features.results.ratings import checking as ratings
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.judging import judged
from zole_service.features.results.ratings.rating import (
    rebuild_ratings,
    set_hidden,
    stored_rated_tables,
)
from zole_service.features.results.ratings.views import present_ratings
from zole_service.features.results.rebuilding import rebuild_results
from zole_service.features.results.statistics import add, statistics
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import REBUILD, VERIFY, OnProgress, Rebuilt

rebuild = REBUILD(rebuild_results)
verify_results = VERIFY(disagreements)


@OWN_DATA
def own_results(env: ResultsEnv, player: PlayerId) -> Json:
    total = read_total(env, player)
    return {"statistics": {"player": player} | statistics(add(total.public, total.private))}


verify_ratings = VERIFY(ratings.disagreements)


@REBUILD
def rate_again(env: RatingsEnv, report: Rebuilt, progress: OnProgress) -> None:
    sound = (id for id in env.tables.ids() if id not in report.damaged)
    rated = [table for loaded in env.tables.load_readable(sound) if (table := judged(env, loaded))]
    # A mislaid archive file must not cost anyone their rating.
    rated += stored_rated_tables(env, report.damaged)
    progress("ratings", 0, len(rated))
    rebuild_ratings(env, rated)
    progress("ratings", len(rated), len(rated))
    report.counts["rated_tables"] = len(rated)


@ERASE
def hide_erased(env: RatingsEnv, player: PlayerId) -> None:
    set_hidden(env, player, True)


@SUSPENSION
def hide_while_suspended(env: RatingsEnv, player: PlayerId, suspended: bool) -> None:
    set_hidden(env, player, suspended)


@OWN_DATA
def own_rating(env: RatingsEnv, player: PlayerId) -> Json:
    return {"rating": present_ratings(env, {player: env.ratings.rank_of(player)})[0]}
