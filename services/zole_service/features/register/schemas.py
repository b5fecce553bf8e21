"""Entries of the register, and the queries and answers of its routes."""

from typing import Any

from marshmallow import Schema, fields

from zole_service.features.register.feed import START
from zole_service.http.describing import Components, PathParameter
from zole_service.http.fields import (
    EXAMPLE_HASH,
    EXAMPLE_ID,
    Answer,
    about,
    always,
    list_of,
    open_enum,
    time,
)
from zole_service.http.paging import number
from zole_service.live.schemas import wait_seconds

_ORIGIN = "zole-register/3be1c07a52d9f846"
_KEY = f"{_ORIGIN}+c07a52d9+AX…"
_TYPES = [
    *("table_opened", "deal_settled", "pules_settled", "table_closed"),
    *("chips_moved", "transfer_refused", "house_paid", "operator_acted", "break_declared"),
    "log_started",
    *("token_replaced", "tokens_revoked", "login_moved", "player_erased"),
    *("device_added", "device_ended", "recovery_code_changed"),
    *("share_revoked", "limits_set"),
    *("tournament_opened", "round_finished", "tournament_closed"),
]


def _some(kind: Any, description: str, example: object) -> Any:
    """A field that only some types of entry have."""
    return kind(metadata=about(description, example))


class SeatShare(Answer):
    seat = always(fields.Integer, "The seat's number.", 0)
    player = always(fields.String, "Who sits there. Null for a bot.", EXAMPLE_ID, null=True)
    points = always(fields.Integer, "What the seat won, or below 0 lost.", 2)
    chips = always(fields.Integer, "The same in chips, or 0 at a table that does not count.", 20)


class LastCheckpoint(Answer):
    origin = always(fields.String, "The log that ended.", _ORIGIN)
    size = always(fields.Integer, "How many entries it had.", 42)
    root = always(fields.String, "Its Merkle root, in base64.", f"{'A' * 43}=")


class RegisterEntry(Answer):
    """The fields of a table's entries are listed here. Other types have others."""

    index = always(fields.Integer, "Its place in the register, from 0.", 41)
    booked_at = time("When it was entered. It never goes backwards.")
    type = open_enum(_TYPES, "What happened.")
    salt = always(fields.String, "Keeps the public leaf from being guessed.", EXAMPLE_HASH[:32])
    source = _some(fields.String, "The kind of history that it was made from.", "table")
    table = _some(fields.String, "The table, where there is one.", EXAMPLE_ID)
    seq = _some(fields.Integer, "The event that it was made from.", 71)
    head = _some(fields.String, "That event's `hash`.", EXAMPLE_HASH)
    at = _some(fields.DateTime, "That event's time.", "2027-01-05T18:00:01.870Z")
    origin = _some(fields.String, "How an opened table came about.", "player")
    private = _some(fields.Boolean, "Whether an opened table is private.", False)
    seats = _some(fields.Integer, "How many seats an opened table has.", 3)
    stake = _some(fields.Integer, "An opened table's chips a point.", 10)
    deal = _some(fields.Integer, "A settled deal's number.", 1)
    players = fields.List(fields.Nested(SeatShare), metadata=about("What each seat was paid."))
    reason = _some(fields.String, "The reason for a closing, a sanction or a new log.", "completed")
    kept = _some(fields.Integer, "How many entries a new log shares with the one before.", 40)
    log = _some(fields.String, "A new log's origin.", _ORIGIN)
    register_key = _some(fields.String, "A new log's key.", _KEY)
    previous = fields.Nested(
        LastCheckpoint, metadata=about("The last checkpoint known of the log before a new one.")
    )


class PublishedLog(Answer):
    origin = always(fields.String, "The first line of its checkpoints.", _ORIGIN)
    prefix = always(
        fields.String, "The path of its checkpoint and tiles.", "/v1/register/logs/3be1c07a52d9f846"
    )
    register_key = always(fields.String, "Its key, as C2SP signed-note spells it.", _KEY)
    size = always(fields.Integer, "How many of its entries the register has.", 42)


class PublishedLogs(Answer):
    logs = list_of(PublishedLog, "The oldest first. Only the last one grows.")
    declarations = list_of(RegisterEntry, "The entries that declared a break or started a log.")


def _after() -> Any:
    told = "The last `next`. Until a break, that is the index of the last entry that you have."
    return number(START, 2**53, told, load_default=START)


class FeedQuery(Schema):
    after = _after()
    wait = wait_seconds()


class FeedStreamQuery(Schema):
    after = _after()


class FeedPage(Answer):
    entries = list_of(RegisterEntry, "In order, with no gaps.")
    next = always(fields.Integer, "The `after` to send next.", 41)


class Inclusion(Answer):
    entry = always(RegisterEntry, "The table's latest entry.")
    proof = list_of(fields.String(), "The audit path of RFC 6962, in base64.", [f"{'A' * 43}="])
    checkpoint = always(fields.String, "The signed checkpoint that the proof leads to.", "zole-…")


def _register(spec: Any) -> None:
    spec.components.schemas["Problem"]["properties"] |= {
        name: {"type": "integer", "description": f"With `cursor_beyond_break`: {meaning}"}
        for name, meaning in (
            ("kept", "how many of the register's entries are as they were."),
            ("resume_after", "the `after` to go on with."),
        )
    }


TILE = PathParameter(
    "tile", "`LEVEL/N` or `entries/N`, and for a partial one `.p/WIDTH`.", "0/x001/234.p/17"
)
LOG_ID = PathParameter("log_id", "What follows the `/` in a log's origin.", "3be1c07a52d9f846")
COMPONENTS = Components(_register)
