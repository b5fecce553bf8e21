"""A player's public profile."""

from dataclasses import dataclass

from marshmallow import fields

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.player_totals import read_total
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.views import present_ratings
from zole_service.features.results.schemas import PlayerRating, Statistics
from zole_service.features.results.statistics import statistics
from zole_service.http.callers import Access, PlayerId
from zole_service.http.fields import EXAMPLE_ID, Answer, always, time
from zole_service.http.routing import Call, Routes
from zole_service.problems import not_found


@dataclass(frozen=True)
class ProfilesEnv:
    ratings: RatingsEnv
    results: ResultsEnv


routes = Routes(__name__, "Players", ProfilesEnv)


class PublicProfile(Answer):
    id = always(fields.String, "The player's id.", EXAMPLE_ID)
    name = always(fields.String, "Show it as text.", "Anna")
    guest = always(fields.Boolean, "False once the player has a login.", True)
    created_at = time("When the player was made.")
    rating = always(PlayerRating, "Their rating and rank, for all time.")
    statistics = always(Statistics, "At public tables. Null if their history is hidden.", null=True)


@routes.operation(
    "GET",
    "/v1/players/<player_id>",
    Access.VIEWER,
    answer=PublicProfile,
    errors={404: "player_not_found"},
)
def get_profile(call: Call[ProfilesEnv], player_id: PlayerId) -> Json:
    """Get a player's public profile

    It is the same for everyone, and has nothing of their chips or private tables.
    """
    ratings = call.env.ratings
    if (profile := ratings.players.profile(player_id)) is None:
        raise not_found("player")
    results = call.env.results
    counts = None if results.privacy.is_hidden(player_id) else read_total(results, player_id).public
    return {
        "id": player_id,
        "name": profile.player.name,
        "guest": profile.login is None,
        "created_at": format_instant(profile.created_at),
        "rating": present_ratings(ratings, {player_id: ratings.ratings.rank_of(player_id)})[0],
        "statistics": None if counts is None else {"player": player_id} | statistics(counts),
    }
