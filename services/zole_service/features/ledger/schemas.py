"""Deposits, withdrawals, balances, ledgers and statements."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from zole import terms
from zole_service.features.ledger.transfers import TransferKind
from zole_service.http.describing import Components
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    about,
    always,
    csv_separator,
    list_of,
    one_of,
    open_enum,
    some_id,
    time,
    whole,
)
from zole_service.http.paging import next_cursor, next_number, number, page_size

MOST_CHIPS_A_PAYMENT = 10**12


class NewPayment(Schema):
    chips = whole(1, MOST_CHIPS_A_PAYMENT, "How many chips.", 5000, required=True)
    reference = fields.String(
        required=True,
        validate=[
            validate.Length(1, 100),
            validate.Regexp(r"\s*\S", error="Must not be only spaces."),
        ],
        metadata=about(
            "Your payment system's id for it, which is kept for ever. It is good once for each "
            "player: a repeat moves nothing, and gets the first answer.",
            "pay_4711",
        ),
    )


class Payment(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    kind = open_enum(["deposit", "withdrawal"], "Which way the chips went.")
    chips = always(fields.Integer, "As it was asked for.", 5000)
    reference = always(fields.String, "As it was given, less spaces at its ends.", "pay_4711")
    at = time("When it was made. A repeat has the time of the first.")
    balance = always(fields.Integer, "The player's chips now.", 5085)
    available = always(fields.Integer, "Those of them that are not held now.", 4285)


_WHEN = "A day, as 2027-01-05, or a time, as 2027-01-05T18:00:00Z."


def _text(description: str, example: str, **options: Any) -> fields.String:
    valid, metadata = validate.Length(1, 64), about(description, example)
    return fields.String(validate=valid, metadata=metadata, **options)


class StatementQuery(Schema):
    since = _text(f"{_WHEN} It is included. Without it, from the beginning.", "2027-01-01")
    until = _text(f"{_WHEN} A day is included, and a time is not.", "2027-01-31")
    zone = _text("The IANA time zone of days and local times.", "Europe/Riga", load_default="UTC")
    player = some_id("Only this player's. Without it, everyone's together.")
    format = one_of(
        ["json", "csv"], "CSV has all of the lines, with no pages.", load_default="json"
    )
    separator = csv_separator()
    after = number(0, 10**12 - 2, "The `next` of the page before.")
    limit = page_size(1_000, 5_000)


class StatementLine(Answer):
    index = always(fields.Integer, "Its entry in the register. A deal's lines share one.", 812)
    booked_at = time("When it was entered, which decides its period.")
    local_time = always(fields.String, "That time in `zone`.", "2027-01-05T20:00:02.120+02:00")
    at = time("When it happened. For an imported table that is long before it was booked.")
    player = always(fields.String, "Whose chips moved.", EXAMPLE_ID)
    kind = open_enum(["deal", "pules", *get_args(TransferKind)], "Why they moved.")
    chips = always(fields.Integer, "Gained by the player, or lost if negative.", 40)
    account = always(fields.String, "The other side.", f"table:{EXAMPLE_ID}")
    reference = always(fields.String, "Null for a table's results.", "pay_4711", null=True)
    table = always(fields.String, "The table that it concerns.", EXAMPLE_ID, null=True)
    deal = always(fields.Integer, "The deal that it concerns.", 3, null=True)


class Statement(Answer):
    player = always(fields.String, "Null for everyone's.", EXAMPLE_ID, null=True)
    since = time("The period's first moment.", null=True)
    until = time("The first moment after it.", null=True)
    zone = always(fields.String, "As it was asked for.", "Europe/Riga")
    opening = always(fields.Integer, "The balance before the period. The same on each page.", 45)
    closing = always(fields.Integer, "`opening`, plus the lines of all pages.", 85)
    final = always(fields.Boolean, "The period has ended, so its statement never changes.", True)
    lines = list_of(StatementLine, "In the order of the register.")
    next = next_number()


class Balance(Answer):
    player = always(fields.String, "The player's id.", EXAMPLE_ID)
    chips = always(fields.Integer, "The balance: the sum of the three below.", 85)
    from_tables = always(fields.Integer, "Every finished deal, at open tables too.", 90)
    from_corrections = always(fields.Integer, "Operators' corrections and reversals.", -5)
    from_transfers = always(fields.Integer, "Deposits, withdrawals, fees, prizes and rake.", 0)
    held = always(fields.Integer, "Those at the player's seats, winnings there included.", 60)
    available = always(fields.Integer, "`chips` less `held`.", 25)
    credit_limit = always(
        fields.Integer,
        "How far below 0 sitting down may take `available`. A guest's is 0.",
        0,
        null=True,
    )


class LedgerLine(Answer):
    kind = open_enum(
        ["table", *get_args(TransferKind)], "A staked table's result so far, or a transfer."
    )
    at = time("When the table or the transfer was made.")
    chips = always(fields.Integer, "Won, or lost if negative.", 90)
    table = always(fields.String, "Null for a transfer that names none.", EXAMPLE_ID, null=True)
    points = always(fields.Integer, "Null for a transfer.", 18, null=True)
    stake = always(fields.Integer, "Null for a transfer.", 5, null=True)
    final = always(fields.Boolean, "False while the table is open.", True)
    reason = open_enum(terms.Reason, "Of a correction or a reversal.", null=True)
    reference = always(
        fields.String, "A transfer's own name. Null for a table.", "pay_4711", null=True
    )
    account = always(fields.String, "The other side.", "house:payments")


class Ledger(Answer):
    lines = list_of(LedgerLine, "Newest first. All pages together sum to the balance.")
    next = next_cursor()


class BalancesQuery(Schema):
    at = _text(f"{_WHEN} A day counts whole. Without it, now.", "2027-01-31")
    zone = _text("The IANA time zone of a day or a local time.", "Europe/Riga", load_default="UTC")
    after = _text("The `next` of the page before.", "house:payments")
    limit = page_size(1_000, 5_000)


class AccountBalance(Answer):
    account = always(fields.String, "`house:…`, `player:ID` or `tournament:ID`.", "house:payments")
    chips = always(fields.Integer, "Its balance. Those of all pages sum to zero.", -5000)


class Balances(Answer):
    at = time("The first moment that is not counted. Null for now.", null=True)
    final = always(fields.Boolean, "That moment has passed, so the list never changes.", True)
    balances = list_of(AccountBalance, "By name. A table's account is always at zero.")
    next = always(fields.String, "The `after` of the next page. Null on the last.", null=True)


_MEMBERS = {
    "needed": "With `insufficient_chips`: the chips that the request takes.",
    "available": "With `insufficient_chips`: the player's chips that are not held.",
    "missing": "With `insufficient_chips`: how many more would do.",
    "chips": "With `chips_left`: the chips that would be given up.",
}


def _register(spec: Any) -> None:
    for name, description in _MEMBERS.items():
        member = {"type": "integer", "description": description}
        spec.components.schemas["Problem"]["properties"][name] = member


COMPONENTS = Components(_register)
