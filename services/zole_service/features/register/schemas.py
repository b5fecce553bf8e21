"""Entries of the register, and the queries and answers of its routes."""

from typing import Any

from marshmallow import Schema, fields

from zole_service.features.register.feed import START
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

_TYPES = [
    *("table_opened", "deal_settled", "pules_settled", "table_closed"),
    *("chips_moved", "operator_acted", "break_declared"),
    *("tournament_opened", "round_finished", "tournament_closed"),
]


class RegisterEntry(Answer):
    """Each type has more fields: see docs/operators/register.md."""

    index = always(fields.Integer, "Its place in the register, from 0.", 41)
    booked_at = time("When it was entered. It never goes backwards.")
    type = open_enum(_TYPES, "What happened.")
    salt = always(fields.String, "Keeps the public leaf from being guessed.", EXAMPLE_HASH[:32])
    table = fields.String(metadata=about("The table, where there is one.", EXAMPLE_ID))
    seq = fields.Integer(metadata=about("The event that it was made from.", 71))
    head = fields.String(metadata=about("That event's `hash`.", EXAMPLE_HASH))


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
