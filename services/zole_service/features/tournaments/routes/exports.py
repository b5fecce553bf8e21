"""A tournament's history, for anyone who may see the tournament."""

from flask import Response

from zole_service.features.audit.exporting import NDJSON, as_ndjson
from zole_service.features.audit.schemas import LINES
from zole_service.features.tournaments.exporting import ExportEnv, tournament_lines
from zole_service.features.tournaments.repository import TournamentId
from zole_service.http.callers import Access
from zole_service.http.downloads import download
from zole_service.http.operation import EXPORTS
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tournaments", ExportEnv)


@routes.operation(
    "GET",
    "/v1/tournaments/<tournament_id>/export",
    Access.VIEWER,
    answer=LINES,
    media_type=NDJSON,
    quota=EXPORTS,
)
def export_tournament(call: Call[ExportEnv], tournament_id: TournamentId) -> Response:
    """Export a tournament's signed history, with its tables'

    `zole audit verify` works out the lot, every seating, every deal and the standings again.
    """
    loaded = call.env.tournaments.load_visible(tournament_id, call.caller)
    lines = as_ndjson(tournament_lines(call.env, loaded))
    return download(lines, NDJSON, f"zole-tournament-{loaded.id}.ndjson")
