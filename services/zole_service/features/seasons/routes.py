"""Creating a season, changing it, and reading its standings."""

from collections.abc import Callable
from typing import Any

from flask import Response

from zole.codec import Json
from zole_service.features.seasons import organising, schemas
from zole_service.features.seasons.env import SeasonsEnv
from zole_service.features.seasons.repository import seasons_of
from zole_service.features.seasons.views import season_csv, summary, view
from zole_service.features.tournaments.routes.acts import ACTS
from zole_service.features.tournaments.schemas import ResultsQuery
from zole_service.http.answers import json_response
from zole_service.http.callers import Access
from zole_service.http.downloads import download
from zole_service.http.operation import EXPORTS, Quota
from zole_service.http.paging import PageQuery, cursor_text, page_of
from zole_service.http.routing import Call, Handler, Routes

routes = Routes(__name__, "Seasons", SeasonsEnv)

_MERGE = "/<season_id>/merges/<entrant_id>"
_REFUSED = {403: "not_organiser player_suspended"}


def _act(
    method: str, path: str, quota: Quota = ACTS, **options: Any
) -> Callable[[Handler], Handler]:
    options |= {"answer": schemas.Season, "idempotent": True, "scope": "intervene", "quota": quota}
    return routes.operation(method, f"/v1/seasons{path}", Access.SIGNED_IN, **options)


@_act(
    "POST",
    "",
    body=schemas.NewSeason(),
    status=201,
    quota=Quota("new seasons", "tournaments_per_hour", 3600),
    errors={403: "organisers_only player_suspended player_muted"},
)
def create_season(call: Call[SeasonsEnv]) -> Response:
    """Create a season

    You are its organiser. Add a stage by creating a tournament with its id as `season`.
    """
    loaded = organising.create(call.env, call.caller, call.body, call.key)
    response = json_response(view(call.env, loaded, call.caller), 201)
    response.headers["Location"] = f"/v1/seasons/{loaded.id}"
    return response


@routes.operation(
    "GET", "/v1/seasons/<season_id>", Access.VIEWER, answer=schemas.Season, costly=True
)
def get_season(call: Call[SeasonsEnv], season_id: str) -> Json:
    """Get a season and its standings

    Each stage counts as it stands, so a corrected stage corrects the season at once.
    """
    return view(call.env, call.env.seasons.load(season_id), call.caller)


@routes.operation(
    "GET",
    "/v1/seasons/<season_id>/results.csv",
    Access.VIEWER,
    answer={"type": "string"},
    query=ResultsQuery(),
    media_type="text/csv",
    quota=EXPORTS,
    costly=True,
)
def download_season(call: Call[SeasonsEnv], season_id: str) -> Response:
    """Download a season's standings as CSV

    A row a person, with each stage's place, match points and points, and whether it counted.
    """
    season = view(call.env, call.env.seasons.load(season_id), call.caller)
    rows = season_csv(season, call.query["separator"])
    return download(rows, "text/csv", f"zole-season-{season['id']}.csv")


@routes.operation(
    "GET", "/v1/players/me/seasons", Access.SIGNED_IN, query=PageQuery(), answer=schemas.SeasonList
)
def list_my_seasons(call: Call[SeasonsEnv]) -> Json:
    """List the seasons that you organise

    An operator gets those of all operators.
    """
    seasons, limit, name = call.env.seasons, call.query["limit"], seasons_of(call.caller.actor)
    places = seasons.index.page(name, limit + 1, call.query.get("after"), newest_first=True)
    page = page_of(places, limit, cursor_text)
    found = seasons.load_readable(id for _, id in page.items)
    return {"seasons": [summary(call.env, each, call.caller) for each in found], "next": page.next}


@_act(
    "PATCH",
    "/<season_id>",
    body=schemas.SeasonChanges(),
    costly=True,
    errors={403: f"{_REFUSED[403]} player_muted"},
)
def change_season(call: Call[SeasonsEnv], season_id: str) -> Json:
    """Change a season's name or scoring"""
    loaded = organising.edit(call.env, call.caller, season_id, call.body, call.key)
    return view(call.env, loaded, call.caller)


@_act(
    "PUT",
    _MERGE,
    body=schemas.EntrantMerge(),
    costly=True,
    errors=_REFUSED | {409: "already_merged in_the_same_stage", 422: "unknown_entrant"},
)
def merge_entrant(call: Call[SeasonsEnv], season_id: str, entrant_id: str) -> Json:
    """Count two entrants as one person

    For someone who played by name in a hall and under an account online, or whose name was typed
    in two ways. The stages stay as they are.
    """
    return _merge(call, season_id, entrant_id, call.body["into"])


@_act("DELETE", _MERGE, costly=True, errors=_REFUSED)
def unmerge_entrant(call: Call[SeasonsEnv], season_id: str, entrant_id: str) -> Json:
    """Count a merged entrant separately again"""
    return _merge(call, season_id, entrant_id, None)


def _merge(call: Call[SeasonsEnv], season_id: str, entrant: str, into: str | None) -> Json:
    loaded = organising.merge(call.env, call.caller, season_id, entrant, into, call.key)
    return view(call.env, loaded, call.caller)
