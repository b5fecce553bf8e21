"""A table's options, as asked for and as resolved."""

from typing import Any

from marshmallow import Schema, fields

from zole.rules import CHOICES, NULLABLE, PRESETS, RANGES
from zole_service.http.fields import Answer, Flag, about, always, one_of, open_enum, whole

_MEANING = {
    "all_pass": "What happens when all three pass. The default is `galds`.",
    "mazais": "Whether mazais may be bid. The default is true.",
    "melnais": "Whether hands lie face down for a blind zole. On by default with a stake.",
    "stake": "Chips a point, up to the operator's limit. The default is 0.",
    "deals": "The table's length. The default is null: open-ended.",
    "turn_seconds": "At least 10 with a stake; null for untimed. The default is 60.",
    "cut": "Whether cutting is a turn of its own. The default is `auto`.",
    "bot_delay_ms": "The least time that a bot's turn takes. The default is 600.",
    "deal_pause_ms": "Added to the first turn after each result. The default is 3,000.",
    "mazais_overcall": "Whether a later player may bid zole over a mazais. The default is false.",
    "mazais_loss": "What a lost mazais pays each other seat: 7, the default, or 6.",
    "sitting_out": "Which seat after the dealer sits out too, of five. The default is `third`.",
    "buy_in": (
        "The chips that each seat brings. It needs a stake. Null sets no limit, but where credit "
        "or the maker's losses are limited, a new staked table gets the default buy-in instead."
    ),
}


def _number(name: str, example: int) -> Any:
    return whole(*RANGES[name], _MEANING[name], example, allow_none=name in NULLABLE)


class RuleOptions(Schema):
    preset = one_of(PRESETS, "A set of defaults, which the other options override.")
    all_pass = one_of(CHOICES["all_pass"], _MEANING["all_pass"])
    mazais = Flag(metadata=about(_MEANING["mazais"], True))
    melnais = Flag(metadata=about(_MEANING["melnais"], False))
    stake = _number("stake", 0)
    deals = _number("deals", 12)
    turn_seconds = _number("turn_seconds", 60)
    cut = one_of(CHOICES["cut"], _MEANING["cut"])
    bot_delay_ms = _number("bot_delay_ms", 600)
    deal_pause_ms = _number("deal_pause_ms", 3000)
    mazais_overcall = Flag(metadata=about(_MEANING["mazais_overcall"], False))
    mazais_loss = whole(
        min(CHOICES["mazais_loss"]), max(CHOICES["mazais_loss"]), _MEANING["mazais_loss"], 7
    )
    sitting_out = one_of(CHOICES["sitting_out"], _MEANING["sitting_out"])
    buy_in = _number("buy_in", 800)


class Rules(Answer):
    all_pass = open_enum(CHOICES["all_pass"], _MEANING["all_pass"])
    mazais = always(fields.Boolean, _MEANING["mazais"], True)
    melnais = always(fields.Boolean, _MEANING["melnais"], False)
    stake = always(fields.Integer, _MEANING["stake"], 0)
    deals = always(fields.Integer, _MEANING["deals"], 12, null=True)
    turn_seconds = always(fields.Integer, _MEANING["turn_seconds"], 60, null=True)
    cut = open_enum(CHOICES["cut"], _MEANING["cut"])
    bot_delay_ms = always(fields.Integer, _MEANING["bot_delay_ms"], 600)
    deal_pause_ms = always(fields.Integer, _MEANING["deal_pause_ms"], 3000)
    mazais_overcall = always(fields.Boolean, _MEANING["mazais_overcall"], False)
    mazais_loss = always(fields.Integer, _MEANING["mazais_loss"], 7)
    sitting_out = open_enum(CHOICES["sitting_out"], _MEANING["sitting_out"])
    buy_in = always(fields.Integer, _MEANING["buy_in"], 800, null=True)


class Rake(Answer):
    percent = always(fields.Float, "Of each seat's net win at the close, rounded down.", 2.5)
    cap = always(fields.Integer, "The most chips that it takes from one seat.", 100, null=True)
