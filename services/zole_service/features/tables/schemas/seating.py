"""Making and joining tables."""

from marshmallow import Schema, fields, validate

from zole_bots import LEVELS
from zole_service.features.tables.schemas.rules import RuleOptions
from zole_service.http.fields import Flag, TypedCard, about, entropy, one_of, whole


class PresetDeal(Schema):
    hands = fields.List(
        fields.List(TypedCard(), validate=validate.Length(equal=8)),
        required=True,
        validate=validate.Length(equal=3),
        metadata=about("Forehand's cards, the second player's and the third's."),
    )
    talon = fields.List(
        TypedCard(),
        required=True,
        validate=validate.Length(equal=2),
        metadata=about("In order.", ["8D", "TD"]),
    )


class NewTable(Schema):
    seats = whole(3, 5, "Three play each deal, and the rest sit out.", 3, load_default=3)
    rules = fields.Nested(RuleOptions)
    private = Flag(load_default=False, metadata=about("Hidden from all but the invited.", False))
    bots = fields.List(
        one_of(LEVELS, "A bot's level."),
        validate=validate.Length(max=5),
        metadata=about("Bots, which take the last seats.", ["easy", "easy"]),
    )
    entropy = entropy()
    first_dealer = whole(0, 4, "Operators only: the seat that deals first, with no draw.", 2)
    preset_deals = fields.List(
        fields.Nested(PresetDeal),
        validate=validate.Length(min=1),
        metadata=about("Operators only: the cards of each deal. The table closes after the last."),
    )


class NewSeat(Schema):
    seat = whole(0, 4, "The seat to take. Without it, the first that is free.", 1, allow_none=True)
    invite = fields.String(
        allow_none=True,
        validate=validate.Length(max=64),
        metadata=about("The view's `invite`, which only a private table has."),
    )
    entropy = entropy()


class NewBot(Schema):
    level = one_of(LEVELS, "How well it plays.", load_default="medium")
    seat = whole(0, 4, "The seat to give it. Without it, the first that is free.", 2)


class QuickMatch(Schema):
    seats = whole(3, 5, "The table's size.", 3, load_default=3)
    rules = fields.Nested(RuleOptions)
    bots_after_seconds = whole(
        0,
        3600,
        "After this wait, bots take the empty seats. Without it, you wait for people.",
        30,
        load_default=None,
    )
    bot_level = one_of(LEVELS, "The level of those bots.", load_default="medium")
    entropy = entropy()


class Rematch(Schema):
    entropy = entropy()
