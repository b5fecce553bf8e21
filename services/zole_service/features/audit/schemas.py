"""What the audit routes read and answer."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from zole.codec import Json
from zole.terms import Origin, Status
from zole_service.features.audit.bulk_export import Format
from zole_service.features.audit.finding import Search
from zole_service.features.audit.importing import Outcome
from zole_service.features.audit.replaying import Moment
from zole_service.features.audit.reports import CaveatCode, Verdict
from zole_service.http.describing import Components
from zole_service.http.fields import (
    EXAMPLE_HASH,
    EXAMPLE_ID,
    Answer,
    ParsedText,
    about,
    always,
    csv_separator,
    list_of,
    one_of,
    open_enum,
    time,
)
from zole_service.http.paging import PageQuery, page_size
from zole_service.http.periods import PeriodQuery

LINES = {
    "type": "string",
    "description": "One event a line, as docs/contributors/events.md specifies.",
}


def _matching(pattern: str, description: str, example: str) -> Any:
    return fields.String(
        validate=validate.Regexp(f"^{pattern}$", error=f"Must be like {example}."),
        metadata=about(description, example),
    )


class SearchQuery(PeriodQuery):
    player = _matching("[0-9a-f]{20}", "Only tables where this player sits.", EXAMPLE_ID)
    status = one_of(get_args(Status), "Only tables with this status.")
    in_play = fields.Boolean(
        metadata=about("Go by when a table was in play, and not by its date.", False)
    )
    timed_out = fields.Boolean(
        metadata=about(
            "Only tables with a timeout: the `player`'s own, and with `in_play` in that period.",
            False,
        )
    )


def search_of(query: Json) -> Search:
    return Search(**{name: query[name] for name in Search._fields if name in query})


class FindQuery(SearchQuery, PageQuery):
    limit = page_size(50, 200)
    with_timeouts = fields.Boolean(
        load_default=False,
        metadata=about("List `timeouts` as `timed_out` does, and leave out no table.", False),
    )


class FormatQuery(Schema):
    format = one_of(get_args(Format), "The history, or CSV of its results.", load_default="ndjson")

    separator = csv_separator()


class ExportQuery(SearchQuery, FormatQuery):
    open_hands = fields.Boolean(
        load_default=False, metadata=about("Open live hands too. Each such look is logged.", False)
    )
    with_register = fields.Boolean(
        load_default=False,
        metadata=about(
            "Export every table that has an entry booked in the period, after lines from the "
            "register that prove that none was left out.",
            False,
        ),
    )
    tree_size = fields.Integer(
        validate=validate.Range(0, 2**53),
        metadata=about("The same, and tie the proof to the auditor's checkpoint of this size."),
    )


class ReplayQuery(Schema):
    at = ParsedText(Moment.parse, "Stop after this `seq`, or at this time.", "14")
    seat = fields.Integer(
        data_key="as",
        validate=validate.Range(0, 4),
        metadata=about("Show only what this seat saw. Without it, every hand is open.", 0),
    )
    format = one_of(("text", "ndjson"), "For reading, or for programs.", load_default="text")


class ImportQuery(Schema):
    public_keys = _matching(
        "[0-9a-fA-F]{64}(,[0-9a-fA-F]{64})*",
        "Keys to trust besides this service's own, separated by commas.",
        EXAMPLE_HASH,
    )


class HistoryFault(Answer):
    seq = always(fields.Integer, "The first event that cannot be as it is recorded.", 14)
    reason = always(fields.String, "Why not, in English.", "its signature is missing")


class Caveat(Answer):
    code = open_enum(CaveatCode, "What could not be vouched for.")
    detail = always(fields.String, "The same in English.", "It has no close.")


class Shuffles(Answer):
    first_deal = always(fields.Integer, "The first of a run of deals that are alike in this.", 1)
    last_deal = always(fields.Integer, "The last of them.", 8)
    rests_on = list_of(fields.String, "The players whose revealed values count.", [EXAMPLE_ID])
    missed = list_of(fields.String, "The players who owed a value, and missed it.", [])
    loose_entropy = always(fields.Boolean, "No chain counted, but loose `entropy` did.", False)
    cut_by_seat = always(fields.Integer, "The seat that cut by hand.", 2, null=True)


class Verification(Answer):
    table = always(fields.String, "The table's id.", EXAMPLE_ID)
    verdict = open_enum(Verdict, "`unproved` is consistent, but not closed by a trusted key.")
    events = always(fields.Integer, "How many events were read.", 140)
    deals = always(fields.Integer, "How many deals they finish.", 2)
    head = always(fields.String, "The hash of the last of them.", EXAMPLE_HASH, null=True)
    closed = always(fields.Boolean, "Whether the history ends in the table's close.", True)
    signed_through = always(fields.Integer, "The last event that a trusted key answers for.", 140)
    chain_only_from = always(
        fields.Integer,
        "From this event on, sealed cards hid the rules from checking.",
        75,
        null=True,
    )
    fault = always(HistoryFault, "What is wrong, if the verdict is `unsound`.", null=True)
    caveats = list_of(Caveat, "What could not be vouched for.")
    shuffles = list_of(Shuffles, "Whose word each deal rests on.")


class Disagreement(Answer):
    subject = always(fields.String, "What does not agree with the history.", "snapshot")
    detail = always(fields.String, "How it differs, in English.", "It is damaged.")
    table = always(fields.String, "The table concerned.", EXAMPLE_ID, null=True)
    player = always(fields.String, "The player concerned.", EXAMPLE_ID, null=True)


class StoredVerification(Verification):
    disagreements = list_of(Disagreement, "Where its snapshot or its listings differ from it.")


class FoundSeat(Answer):
    seat = always(fields.Integer, "The seat's number.", 0)
    player = always(fields.String, "Who sits there.", EXAMPLE_ID, null=True)
    name = always(fields.String, "Their name.", "Anna", null=True)
    bot = always(fields.String, "The level of the bot that sits there.", "easy", null=True)
    score = always(fields.Integer, "In points.", 4)


class FoundTimeout(Answer):
    at = time("When the clock moved.")
    seq = always(fields.Integer, "Its `turn_timed_out` event.", 14)
    seat = always(fields.Integer, "Whose turn it was.", 0)
    player = always(fields.String, "Null for a bot.", EXAMPLE_ID, null=True)


class FoundTable(Answer):
    id = always(fields.String, "The table's id.", EXAMPLE_ID)
    status = open_enum([*get_args(Status), "damaged"], "If `damaged`, nothing more is known.")
    origin = open_enum(Origin, "How the table came to be.", null=True)
    created_at = time("When it was created.", null=True)
    closed_at = time("When it closed.", null=True)
    stake = always(fields.Integer, "Chips a point.", 5, null=True)
    deals_played = always(fields.Integer, "Finished deals.", 2, null=True)
    version = always(fields.Integer, "The `seq` of its last event.", 140, null=True)
    seats = list_of(FoundSeat, "Every seat.")
    timeouts = fields.List(
        fields.Nested(FoundTimeout), metadata=about("If asked for: the first 20 that match.")
    )


class FoundTables(Answer):
    tables = list_of(FoundTable, "Newest first.")
    next = always(
        fields.String, "The `after` of the next page.", f"1799172002120-{EXAMPLE_ID}", null=True
    )


class ImportedTable(Answer):
    table = always(fields.String, "The table's id.", EXAMPLE_ID)
    outcome = open_enum(Outcome, "`unchanged` if the same history was here already.")
    events = always(fields.Integer, "How many events were read.", 140)
    reason = always(fields.String, "Why it was refused.", "It has no close.", null=True)


class ImportedTables(Answer):
    tables = list_of(ImportedTable, "In the order of the file.")


def _register(spec: Any) -> None:
    spec.components.schema("ImportedTable", schema=ImportedTable)
    spec.components.schemas["Problem"]["properties"]["tables"] = {
        "type": "array",
        "description": "With a failed import: the tables read.",
        "items": {"$ref": "#/components/schemas/ImportedTable"},
    }


COMPONENTS = Components(_register)
