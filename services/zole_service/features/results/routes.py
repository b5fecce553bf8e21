"""A table's score sheet; a player's history, statistics, chips and rating; the leaderboard."""

from zole.codec import Json
from zole_service.features.lobby.schemas import TableList
from zole_service.features.ratings.store import Ratings
from zole_service.features.results import schemas
from zole_service.features.results.accounts import read_total
from zole_service.features.results.ledger import balance, is_on_the_books, ledger_lines
from zole_service.features.results.statistics import add, statistics
from zole_service.features.results.views import present_ledger_line, present_ratings, present_sheet
from zole_service.features.tables import listings
from zole_service.features.tables.browsing import browse
from zole_service.features.tables.list_views import present_page
from zole_service.features.tables.views import load_visible
from zole_service.http.authentication import Access
from zole_service.http.paging import PageQuery, cursor_text
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Results")

_OF_A_PLAYER = {404: "player_not_found"}
_OF_CHIPS = _OF_A_PLAYER | {403: "not_your_account"}


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/score-sheet",
    Access.VIEWER,
    query=schemas.SheetQuery(),
    answer=schemas.ScoreSheet,
)
def get_score_sheet(call: Call, table_id: str) -> Json:
    """Get the score sheet

    A line a deal, with running totals and pules, and who owes whom once the table has closed.
    """
    loaded = load_visible(call.service, table_id, call.caller)
    return present_sheet(call.service, loaded, call.query["after"], call.query["limit"])


@routes.operation(
    "GET",
    "/v1/players/<player_id>/history",
    Access.VIEWER,
    query=PageQuery(),
    answer=TableList,
    errors=_OF_A_PLAYER,
)
def get_history(call: Call, player_id: str) -> Json:
    """List a player's closed tables

    The last to close comes first. Only the player and operators get private tables, and those that
    never began. `me` stands for your own id.
    """
    player = _find(call, player_id)
    tables_of = listings.closed_tables_of if _sees_all(call, player) else listings.public_history_of
    page = browse(call.service, tables_of(player), call.query["limit"], call.query.get("after"))
    return present_page(call, page)


@routes.operation(
    "GET",
    "/v1/players/<player_id>/statistics",
    Access.VIEWER,
    answer=schemas.Statistics,
    errors=_OF_A_PLAYER,
)
def get_statistics(call: Call, player_id: str) -> Json:
    """Get a player's statistics

    By contract. Only the player and operators get private tables counted in. `me` stands for your
    own id.
    """
    player = _find(call, player_id)
    total = read_total(call.service, player)
    counts = add(total.public, total.private) if _sees_all(call, player) else total.public
    return {"player": player} | statistics(counts)


@routes.operation(
    "GET",
    "/v1/players/<player_id>/balance",
    Access.SIGNED_IN,
    answer=schemas.Balance,
    errors=_OF_CHIPS,
)
def get_balance(call: Call, player_id: str) -> Json:
    """Get a chip balance

    For the player and operators. `me` stands for your own id.
    """
    player = _find_account(call, player_id)
    found = balance(call.service, player)
    return {"player": player, "chips": found.chips} | found._asdict()


@routes.operation(
    "GET",
    "/v1/players/<player_id>/ledger",
    Access.SIGNED_IN,
    query=PageQuery(),
    answer=schemas.Ledger,
    errors=_OF_CHIPS,
)
def get_ledger(call: Call, player_id: str) -> Json:
    """List what makes up a balance

    A line for each staked table and each correction. For the player and operators. `me` stands for
    your own id.
    """
    player, limit = _find_account(call, player_id), call.query["limit"]
    lines = ledger_lines(call.service, player, limit + 1, call.query.get("after"))
    return {
        "lines": [present_ledger_line(line) for line in lines[:limit]],
        "next": cursor_text(lines[limit - 1].place if len(lines) > limit else None),
    }


@routes.operation(
    "GET",
    "/v1/players/<player_id>/rating",
    Access.VIEWER,
    answer=schemas.PlayerRating,
    errors=_OF_A_PLAYER,
)
def get_rating(call: Call, player_id: str) -> Json:
    """Get a player's rating

    Only tables that quick match seated with people alone are rated. `me` stands for your own id.
    """
    player = _find(call, player_id)
    return present_ratings(call.service, {player: Ratings(call.service.redis).rank_of(player)})[0]


@routes.operation(
    "GET",
    "/v1/leaderboard",
    Access.VIEWER,
    query=schemas.LeaderboardQuery(),
    answer=schemas.Leaderboard,
)
def get_leaderboard(call: Call) -> Json:
    """Get the leaderboard

    Everyone who has played a rated table, by rating.
    """
    after, limit = call.query["after"], call.query["limit"]
    leaders = Ratings(call.service.redis).leaders(after, limit + 1)
    ranks = {player: rank for rank, player in enumerate(leaders[:limit], start=after + 1)}
    return {
        "players": present_ratings(call.service, ranks),
        "next": after + limit if len(leaders) > limit else None,
    }


def _find(call: Call, player_id: str) -> str:
    """An erased player is still found by operators, since their chips remain on the books."""
    if player_id == "me" and call.caller.player is not None:
        return call.caller.player
    if call.service.players.get(player_id) or (
        call.caller.role == "operator" and is_on_the_books(call.service, player_id)
    ):
        return player_id
    detail = "There is no such player. Check the id; `me` needs a player's token."
    raise ProblemError(404, "player_not_found", detail)


def _find_account(call: Call, player_id: str) -> str:
    if player_id != "me" and not _sees_all(call, player_id):
        detail = "A balance is shown only to its player and to operators."
        raise ProblemError(403, "not_your_account", detail)
    return _find(call, player_id)


def _sees_all(call: Call, player: str) -> bool:
    return call.caller.role == "operator" or call.caller.player == player
