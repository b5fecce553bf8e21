"""All that the service holds about a player, as one file."""

from flask import Response
from marshmallow import fields

from zole.codec import Json
from zole_service.features.ledger.routes.limits import OwnLimits
from zole_service.features.ledger.schemas import LedgerLine
from zole_service.features.lobby.schemas import Invitation
from zole_service.features.messages.schemas import OwnMessage
from zole_service.features.operations.downloads import data_for_support, data_of
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.schemas.moderation import OwnReport
from zole_service.features.players.schemas import Block, DeviceList, OwnProfile
from zole_service.features.results.schemas import PlayerRating, Statistics
from zole_service.http.answers import json_response
from zole_service.http.callers import Access, PlayerId, invalid_token
from zole_service.http.fields import EXAMPLE_ID, Answer, always, list_of, time
from zole_service.http.operation import EXPORTS
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Players", OperationsEnv)


class OwnTable(Answer):
    id = always(fields.String, "The table's id.", EXAMPLE_ID)
    closed = always(fields.Boolean, "Whether it has closed.", True)
    at = time("When it closed or, while it is open, when it was made.")
    export = always(
        fields.String, "The path of its signed history.", f"/v1/tables/{EXAMPLE_ID}/export"
    )


class OwnTournament(Answer):
    id = always(fields.String, "The tournament's id.", EXAMPLE_ID)
    name = always(fields.String, "Null if its organiser was erased.", "Cup", null=True)
    export = always(fields.String, "The path of its signed history.")


class OwnRuling(Answer):
    tournament = always(fields.String, "The tournament's id.", EXAMPLE_ID)
    number = always(fields.Integer, "The ruling's `number` there.", 1)
    kind = always(fields.String, "What the referee decided.", "warning")
    reason = always(fields.String, "Null if it was erased.", "Table talk", null=True)


class OwnSeason(Answer):
    id = always(fields.String, "The season's id.", EXAMPLE_ID)
    name = always(fields.String, "As you gave it.", "Club championship 2027", null=True)


class OwnData(DeviceList):
    exported_at = time("When this was put together.")
    player = always(OwnProfile, "You.")
    tables = list_of(OwnTable, "Every table that you sit or sat at, private ones too.")
    former_names = list_of(fields.String, "The latest first.", ["Anniņa"])
    reports = list_of(OwnReport, "Those that you have made.")
    messages = list_of(OwnMessage, "What you have said at tables, as far as it is still kept.")
    blocks = list_of(Block, "Whom you have blocked.")
    tournaments = list_of(OwnTournament, "Every tournament that you organised or entered.")
    rulings = list_of(OwnRuling, "Referees' rulings on you, revoked ones too.")
    seasons = list_of(OwnSeason, "Every season that you organise.")
    statistics = always(Statistics, "Private tables included.")
    rating = always(PlayerRating, "Your rating.")
    chips = always(fields.Integer, "Your balance.", 90)
    limits = always(OwnLimits, "Those that you have set on yourself.")
    ledger = list_of(LedgerLine, "Every line of that balance, newest first.")
    invitations = list_of(Invitation, "Those that you can still accept.")
    notices = list_of(fields.Dict, "The notices that are kept for you, oldest first.")


@routes.operation(
    "GET", "/v1/players/me/export", Access.PLAYER, answer=OwnData, quota=EXPORTS, costly=True
)
def export_my_data(call: Call[OperationsEnv]) -> Response:
    """Download your data

    Your profile, tables, statistics, rating and chips. Each table's moves are in its own export.
    """
    player = call.caller.player_id
    if (profile := call.env.players.profile(player)) is None:  # Erased since they were let in.
        raise invalid_token()
    return _as_file(data_of(call.env, profile))


@routes.operation(
    "GET",
    "/v1/operator/players/<player_id>/export",
    Access.OPERATOR,
    scope="moderate",
    answer=OwnData,
    errors={404: "player_not_found", 503: "operator_log_busy"},
)
def export_player_data(call: Call[OperationsEnv], player_id: PlayerId) -> Response:
    """Download a player's data for them

    The same file that they would get themselves. This is logged.
    """
    return _as_file(data_for_support(call.env, call.caller.actor, player_id))


def _as_file(data: Json) -> Response:
    response, name = json_response(data), f"zole-{data['player']['id']}.json"
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
