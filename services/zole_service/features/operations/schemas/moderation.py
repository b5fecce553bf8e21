"""Reports, mutes and new names."""

from typing import get_args

from marshmallow import Schema, fields, validate

from zole_service.features.messages.schemas import ChatMessage
from zole_service.features.operations.justification import LONGEST_NOTE
from zole_service.features.operations.report_store import Resolution, Status
from zole_service.features.operations.reports import LONGEST_REASON
from zole_service.features.operations.schemas.interventions import Intervention
from zole_service.features.players.schemas import PlayerName
from zole_service.http.describing import PathParameter
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    about,
    always,
    list_of,
    one_of,
    open_enum,
    some_id,
    time,
)
from zole_service.http.paging import PageQuery, next_cursor


class NewReport(Schema):
    player = some_id("Whom it is about.", required=True)
    table = some_id("Where it happened. What you both said there is kept.", allow_none=True)
    reason = fields.String(
        required=True,
        validate=validate.Length(1, LONGEST_REASON),
        metadata=about("What is wrong: a word, or a few sentences.", "Insults"),
    )


class OwnReport(Answer):
    id = always(fields.String, "The report's id.", EXAMPLE_ID)
    at = time("When it was made.")
    player = always(fields.String, "Whom it is about.", EXAMPLE_ID)
    table = always(fields.String, "Where it happened.", EXAMPLE_ID, null=True)
    reason = always(fields.String, "Null once the reporter is erased.", "Insults", null=True)
    status = open_enum(Status, "Whether an operator has dealt with it.")


class ReportClosing(Answer):
    at = time("When it was closed.")
    by = always(fields.String, "The operator's id.", EXAMPLE_ID)
    log_seq = always(fields.Integer, "Its entry in the operator log.", 12)
    resolution = open_enum(Resolution, "What the operator decided.")
    note = always(fields.String, "The operator's own words.", "Muted for a day.")


class PlayerReport(OwnReport):
    reporter = always(fields.String, "Who made it.", EXAMPLE_ID)
    name = always(fields.String, "The player's name then. Null once erased.", "Anna", null=True)
    messages = list_of(ChatMessage, "What the two had said at the table. Show it as text.")
    closing = always(ReportClosing, "Null while it is open.", null=True)
    expires_at = time("When it will be deleted. Null while it is open.", null=True)


class PlayerReports(Answer):
    reports = list_of(PlayerReport, "Oldest first.")
    next = next_cursor()


class ReportsQuery(PageQuery):
    status = one_of(get_args(Status), "Only reports with this status.")
    player = some_id("Only reports about this player.")


class ReportDecision(Schema):
    resolution = one_of(get_args(Resolution), "Whether the report was right.", required=True)
    note = fields.String(
        required=True,
        validate=validate.Length(1, LONGEST_NOTE),
        metadata=about("Your own words. They stay in the operator log for ever.", "Muted."),
    )


class Renaming(PlayerName, Intervention):
    """The name is not logged."""


REPORT_ID = PathParameter("report_id", "A report's `id`.", errors={404: "report_not_found"})
