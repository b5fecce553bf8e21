"""What operators send and get: interventions, the operator log and refused moves."""

from typing import get_args

from marshmallow import Schema, fields, validate

from zole.terms import Reason
from zole_service.features.operations.corrections import LONGEST_REFERENCE, MOST_CHIPS
from zole_service.features.operations.intents import OUTCOME
from zole_service.features.operations.justification import LONGEST_NOTE
from zole_service.features.operations.log_check import TWO_STEP
from zole_service.features.operations.sanctions import LONGEST_MINUTES
from zole_service.features.operators.acts import ACTION_PATTERN
from zole_service.features.operators.log import CORRECTION, REVERSAL
from zole_service.http.fields import (
    EXAMPLE_HASH,
    EXAMPLE_ID,
    Answer,
    Flag,
    QueryTime,
    about,
    always,
    list_of,
    one_of,
    open_enum,
    some_id,
    time,
    whole,
)
from zole_service.http.periods import PeriodQuery

_ELSEWHERE = (
    *("create_token", "revoke_token", "revoke_guest_tokens", "erase_player", "erase_entrant_name"),
    *(
        "import_table",
        "rotate_key",
        "replace_register_key",
        "set_credit_limit",
        "set_house_terms",
        "refuse_transfer",
        "free_chips",
        "enter_history",
        "deposit",
        "withdrawal",
        REVERSAL,
        "quarantine_table",
        "release_table",
    ),
)
_LOOKS = "look_at_hands", "look_at_refusals", "look_at_reports", "backup"
_SEATING = ["create_preset_table", "add_bot"]
_ACTIONS = [*sorted(TWO_STEP), CORRECTION, OUTCOME, *_LOOKS, "restore", *_ELSEWHERE, *_SEATING]


class Intervention(Schema):
    reason = one_of(get_args(Reason), "A code, which players may see.", required=True)
    note = fields.String(
        required=True,
        validate=validate.Length(1, LONGEST_NOTE),
        metadata=about("Your own words. They stay in the operator log for ever.", "Ticket 4711."),
    )


class NewSanction(Intervention):
    """With neither `until` nor `minutes`, it lasts until it is lifted."""

    until = QueryTime(metadata=about("When it ends by itself."))
    minutes = whole(1, LONGEST_MINUTES, "In place of `until`: how long it lasts.", 1440)


class Voiding(Intervention):
    deal = whole(1, None, "A guard: refused unless this deal is in hand.", 3, required=True)


class _MovingChips(Intervention):
    overdraw = Flag(
        load_default=False,
        metadata=about("Do it even if that takes a player past the credit limit.", False),
    )


class NewReversal(_MovingChips):
    deal = whole(1, None, "A finished deal. Without it, the whole of a closed table.", 1)


class NewCorrection(_MovingChips):
    chips = whole(-MOST_CHIPS, MOST_CHIPS, "Added to the balance. Not 0.", 40, required=True)
    reference = fields.String(
        required=True,
        validate=validate.Length(1, LONGEST_REFERENCE),
        metadata=about("Your name for it. A player's second one of a name adds nothing.", "4711"),
    )
    table = some_id("The table that it concerns.")


class Suspension(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    suspended = always(fields.Boolean, "As it is now.", True)
    until = time("When it ends by itself, if it does.", null=True)
    open_tables = list_of(fields.String, "The tables that they still sit at.", [EXAMPLE_ID])


class Mute(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    muted = always(fields.Boolean, "As it is now.", True)
    until = time("When it ends by itself, if it does.", null=True)


class Freeze(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    frozen = always(fields.Boolean, "As it is now.", True)
    until = time("When it ends by itself, if it does.", null=True)


class Quarantine(Answer):
    table = always(fields.String, "The table's id.", EXAMPLE_ID)
    quarantined = always(fields.Boolean, "As it is now.", True)
    seq = always(fields.Integer, "The first event that cannot be read.", 14, null=True)
    finding = always(fields.String, "Why not, in English.", "the history has a gap here", null=True)


class LogActor(Answer):
    kind = always(fields.String, "The sender's role.", "operator")
    id = always(fields.String, "The sender's id.", EXAMPLE_ID, null=True)


class LogEntry(Answer):
    v = always(fields.Integer, "The version of the entry's format.", 1)
    seq = always(fields.Integer, "Counts from 1, with no gap.", 12)
    at = time("When it was written.")
    by = always(LogActor, "Who did it.")
    action = open_enum(_ACTIONS, "What they did.")
    details = always(fields.Dict, "They depend on the action.", {"table": EXAMPLE_ID})
    prev = always(fields.String, "The hash of the entry before.", EXAMPLE_HASH)
    hash = always(fields.String, "SHA-256 of the other fields as canonical JSON.", EXAMPLE_HASH)


class LogQuery(PeriodQuery):
    after = fields.Integer(
        load_default=0,
        validate=validate.Range(0, 10**15 - 1),
        metadata=about("Only entries after this `seq`.", 0),
    )
    limit = fields.Integer(
        load_default=100, validate=validate.Range(1, 1000), metadata=about("The most to list.", 50)
    )
    table = some_id("Only entries about this table.")
    player = some_id("Only entries about this player.")
    action = fields.String(
        validate=validate.Regexp(f"^{ACTION_PATTERN}$", error="Must be like pause_table."),
        metadata=about("Only entries with this `action`.", "pause_table"),
    )


class LogPage(Answer):
    entries = list_of(LogEntry, "Oldest first. None once you have them all.")
    next = always(fields.Integer, "The `after` to send next.", 12)


class LogCheckQuery(Schema):
    head = fields.String(
        validate=validate.Regexp(r"^[0-9a-f]{64}$", error="Must be an entry's hash."),
        metadata=about("A `head` that you kept earlier. It must still be there.", EXAMPLE_HASH),
    )


class LogVerification(Answer):
    sound = always(fields.Boolean, "Whether every check passed.", True)
    fault = always(fields.String, "The first thing that is wrong.", null=True)
    entries = always(fields.Integer, "How many passed.", 12)
    head = always(fields.String, "The hash of the last of them. Keep it.", EXAMPLE_HASH, null=True)
    unconfirmed = list_of(fields.Integer, "Interventions with no outcome in the log.", [])
