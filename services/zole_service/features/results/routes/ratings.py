"""A player's rating, and the leaderboard."""

from zole.codec import Json
from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.periods import period_at
from zole_service.features.results.ratings.views import present_ratings
from zole_service.features.results.schemas import Leaderboard, LeaderboardQuery, PlayerRating
from zole_service.http.callers import Access, PlayerId
from zole_service.http.paging import page_of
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

    Quick matches and rated tournaments count, at tables with no bot. `me` stands for your own id.
    """
    player = call.env.lookup.find(call.caller, player_id)
    return present_ratings(call.env, {player: call.env.ratings.rank_of(player)})[0]


@routes.operation(
    "GET",
    "/v1/leaderboard",
    Access.VIEWER,
    query=LeaderboardQuery(),
    answer=Leaderboard,
    errors={404: "player_not_found"},
)
def get_leaderboard(call: Call[RatingsEnv]) -> Json:
    """Get a leaderboard

    Everyone who has played a rated table, by rating, except suspended and erased players. For a
    week or a month, everyone starts afresh. The page `around` someone who is not on it is empty.
    """
    env, query, board = call.env, call.query, call.env.ratings
    if query["period"] != "all":
        board = board.of_period(period_at(query["period"], env.now(), previous=query["previous"]))
    after, limit = query["after"], query["limit"]
    if "around" in query:
        if not (rank := board.rank_of(env.lookup.find(call.caller, query["around"]))):
            return {"players": [], "next": None}
        after = max(0, rank - 1 - limit // 2)
    page = page_of(board.ranks_after(after, limit + 1), limit, lambda row: row[1])
    return {"players": present_ratings(env, dict(page.items), board), "next": page.next}
