"""A player's rating, and the leaderboard."""

from zole.codec import Json
from zole_service.features.ratings.env import RatingsEnv
from zole_service.features.ratings.schemas import Leaderboard, LeaderboardQuery, PlayerRating
from zole_service.features.ratings.views import present_ratings
from zole_service.http.callers import Access, PlayerId
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Results", RatingsEnv)


@routes.operation(
    "GET",
    "/v1/players/<player_id>/rating",
    Access.VIEWER,
    answer=PlayerRating,
    errors={404: "player_not_found"},
)
def get_rating(call: Call[RatingsEnv], player_id: PlayerId) -> Json:
    """Get a player's rating

    Only tables that quick match seated with people alone are rated. `me` stands for your own id.
    """
    player = call.env.lookup.find(call.caller, player_id)
    return present_ratings(call.env, {player: call.env.ratings.rank_of(player)})[0]


@routes.operation(
    "GET",
    "/v1/leaderboard",
    Access.VIEWER,
    query=LeaderboardQuery(),
    answer=Leaderboard,
)
def get_leaderboard(call: Call[RatingsEnv]) -> Json:
    """Get the leaderboard

    Everyone who has played a rated table, by rating.
    """
    after, limit = call.query["after"], call.query["limit"]
    leaders = call.env.ratings.leaders(after, limit + 1)
    ranks = {player: rank for rank, player in enumerate(leaders[:limit], start=after + 1)}
    return {
        "players": present_ratings(call.env, ranks),
        "next": after + limit if len(leaders) > limit else None,
    }
