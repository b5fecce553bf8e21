"""Finding tournaments, and reading their standings, rounds and results."""

from flask import Response

from zole.codec import Json
from zole_service.features.tournaments import listings
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.exporting import protocol_csv
from zole_service.features.tournaments.repository import TournamentId
from zole_service.features.tournaments.schemas import (
    ResultsQuery,
    Tournament,
    TournamentList,
    TournamentQuery,
    TournamentRound,
    TournamentsQuery,
)
from zole_service.http.callers import Access
from zole_service.http.downloads import download
from zole_service.http.operation import EXPORTS
from zole_service.http.paging import PageQuery, cursor_text, page_of
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tournaments", TournamentsEnv)


@routes.operation(
    "GET", "/v1/tournaments", Access.VIEWER, query=TournamentsQuery(), answer=TournamentList
)
def list_tournaments(call: Call[TournamentsEnv]) -> Json:
    """List tournaments

    Public ones, newest first. Operators get private ones too.
    """
    of_status = listings.every if call.caller.role == "operator" else listings.public
    return _page(call, of_status(call.query["status"]))


@routes.operation(
    "GET", "/v1/players/me/tournaments", Access.PLAYER, query=PageQuery(), answer=TournamentList
)
def list_my_tournaments(call: Call[TournamentsEnv]) -> Json:
    """List your tournaments

    All that you organise or have entered, newest first. `you.table` is where you play now.
    """
    return _page(call, listings.tournaments_of(str(call.caller.id)))


@routes.operation(
    "GET",
    "/v1/tournaments/<tournament_id>",
    Access.VIEWER,
    query=TournamentQuery(),
    answer=Tournament,
)
def get_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Get a tournament and its standings

    The running round counts as it stands, from each table's first finished deal.
    """
    loaded = call.env.tournaments.load(tournament_id)
    call.env.views.require_invited(loaded, call.caller, call.query.get("invite"))
    return call.env.views.view(loaded, call.caller)


@routes.operation(
    "GET",
    "/v1/tournaments/<tournament_id>/rounds/<int:round>",
    Access.VIEWER,
    query=TournamentQuery(),
    answer=TournamentRound,
    errors={404: "round_not_found"},
)
def get_round(call: Call[TournamentsEnv], tournament_id: TournamentId, round: int) -> Json:
    """Get a round's tables and scores"""
    loaded = call.env.tournaments.load(tournament_id)
    call.env.views.require_invited(loaded, call.caller, call.query.get("invite"))
    return call.env.views.round(loaded, round, call.caller)


@routes.operation(
    "GET",
    "/v1/tournaments/<tournament_id>/results.csv",
    Access.VIEWER,
    answer={"type": "string"},
    query=ResultsQuery(),
    media_type="text/csv",
    quota=EXPORTS,
)
def download_results(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Response:
    """Download the results as CSV

    A club's protocol: a row a player, with each round's table, points and match points.
    """
    loaded = call.env.tournaments.load_visible(tournament_id, call.caller)
    rows = protocol_csv(
        loaded.state, call.env.views.standings(loaded, call.caller), call.query["separator"]
    )
    return download(rows, "text/csv", f"zole-tournament-{loaded.id}.csv")


def _page(call: Call[TournamentsEnv], name: str) -> Json:
    tournaments, limit = call.env.tournaments, call.query["limit"]
    places = tournaments.index.page(name, limit + 1, call.query.get("after"), newest_first=True)
    page = page_of(places, limit, cursor_text)
    found = tournaments.load_readable(id for _, id in page.items)
    return {
        # The tournament has the last word: it may have moved on, and the index has no MAC.
        "tournaments": [
            call.env.views.summary(loaded, call.caller)
            for loaded in found
            if name in listings.lists_of(loaded.state) and loaded.is_visible(call.caller)
        ],
        "next": page.next,
    }
