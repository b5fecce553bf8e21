"""Deposits and withdrawals."""

from marshmallow import Schema, fields, validate

from zole_service.http.fields import EXAMPLE_ID, Answer, about, always, open_enum, time, whole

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
            "player: a repeat moves nothing.",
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
