"""Making and joining tables."""

from typing import get_args

from marshmallow import Schema, fields, validate

from zole.rules import MOST_CHIPS
from zole_bots import LEVELS
from zole_service.features.tables.chat_modes import ChatMode
from zole_service.features.tables.schemas.rules import RuleOptions
from zole_service.http.fields import (
    Flag,
    Hash,
    TypedCard,
    about,
    entropy,
    entropy_chain,
    one_of,
    whole,
)
from zole_service.http.operation import Quota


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
    chat = one_of(get_args(ChatMode), "What players may say. The default is `phrases`.")
    entropy = entropy()
    entropy_chain = entropy_chain()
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
    entropy_chain = entropy_chain()


class NewChain(Schema):
    entropy_chain = entropy_chain(required=True)


class NewReveal(Schema):
    value = Hash("Its 32 bytes hash to your last value, or to your chain's tip.", required=True)


class NewTopUp(Schema):
    chips = whole(1, MOST_CHIPS, "How many more chips to bring.", 400, required=True)


class NewBot(Schema):
    level = one_of(LEVELS, "How well it plays.", load_default="medium")
    seat = whole(0, 4, "The seat to give it. Without it, the first that is free.", 2)


NEW_TABLES = Quota("new tables", "tables_per_hour", 3600)


_SEATING_ERRORS = {
    403: "player_suspended player_excluded wallet_frozen guests_cannot_stake",
    409: "too_many_open_tables insufficient_chips no_buy_in loss_limit_reached",
    422: "stake_too_high stake_not_offered turn_too_long table_too_long",
    503: "player_busy wallet_busy",
}


def seating_errors(own: dict[int, str]) -> dict[int, str]:
    """An operation's own error codes, with those of every way of sitting down."""
    return own | {
        status: f"{own.get(status, '')} {codes}" for status, codes in _SEATING_ERRORS.items()
    }
