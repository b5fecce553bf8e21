"""Ratings as JSON."""

from collections.abc import Mapping

from zole.codec import Json
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.store import Rating, Ratings


def present_ratings(
    env: RatingsEnv, ranks: Mapping[str, int | None], edition: Ratings | None = None
) -> list[Json]:
    """The ratings of these players, each given with their rank."""
    ratings, names = (edition or env.ratings).of(ranks), env.players.names(ranks)
    shown = []
    for player, rank in ranks.items():
        rating = ratings.get(player, Rating())
        who = {"player": player, "name": names[player], "rank": rank}
        skill = {"rating": rating.ordinal, "mu": rating.mu, "sigma": rating.sigma}
        shown.append(who | skill | {"tables": rating.tables})
    return shown
