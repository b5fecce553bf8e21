"""All that the service holds about the caller, as one file."""

import sys

from flask import Response
from marshmallow import fields

from zole.codec import Json
from zole.instants import format_instant
from zole_service.app import Service
from zole_service.features.players.accounts import own_profile, present_profile
from zole_service.features.players.erasure import tables_on
from zole_service.features.players.records import Profile
from zole_service.features.players.schemas import OwnProfile
from zole_service.features.ratings.store import Ratings
from zole_service.features.results.accounts import read_total
from zole_service.features.results.ledger import balance, ledger_lines
from zole_service.features.results.schemas import LedgerLine, PlayerRating, Statistics
from zole_service.features.results.statistics import add, statistics
from zole_service.features.results.views import present_ledger_line, present_ratings
from zole_service.features.tables.listings import closed_tables_of, open_tables_of
from zole_service.http.answers import json_response
from zole_service.http.authentication import Access
from zole_service.http.fields import EXAMPLE_ID, Answer, always, list_of, time
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Players")


class OwnTable(Answer):
    id = always(fields.String, "The table's id.", EXAMPLE_ID)
    closed = always(fields.Boolean, "Whether it has closed.", True)
    at = time("When it closed or, while it is open, when it was made.")
    export = always(
        fields.String, "The path of its signed history.", f"/v1/tables/{EXAMPLE_ID}/export"
    )


class OwnData(Answer):
    exported_at = time("When this was put together.")
    player = always(OwnProfile, "You.")
    tables = list_of(OwnTable, "Every table that you sit or sat at, private ones too.")
    statistics = always(Statistics, "Private tables included.")
    rating = always(PlayerRating, "Your rating.")
    chips = always(fields.Integer, "Your balance.", 90)
    ledger = list_of(LedgerLine, "Every line of that balance, newest first.")


@routes.operation("GET", "/v1/players/me/export", Access.PLAYER, answer=OwnData)
def export_my_data(call: Call) -> Response:
    """Download your data

    Your profile, tables, statistics, rating and chips. Each table's moves are in its own export.
    """
    response = json_response(_gather(call.service, own_profile(call.service, call.caller.id)))
    response.headers["Content-Disposition"] = f'attachment; filename="zole-{call.caller.id}.json"'
    return response


def _gather(service: Service, profile: Profile) -> Json:
    player = profile.player.id
    total = read_total(service, player)
    return {
        "exported_at": format_instant(service.now()),
        "player": present_profile(profile),
        "tables": [
            {
                "id": table,
                "closed": closed,
                "at": format_instant(at),
                "export": f"/v1/tables/{table}/export",
            }
            for closed, tables_of in ((True, closed_tables_of), (False, open_tables_of))
            for at, table in tables_on(service, tables_of(player))
        ],
        "statistics": {"player": player} | statistics(add(total.public, total.private)),
        "rating": present_ratings(service, {player: Ratings(service.redis).rank_of(player)})[0],
        "chips": balance(service, player).chips,
        "ledger": [present_ledger_line(ln) for ln in ledger_lines(service, player, sys.maxsize)],
    }
