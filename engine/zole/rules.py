"""A table's options."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from zole.errors import InvalidError

AllPass: TypeAlias = Literal["galds", "galdins", "pule", "rondo"]
CutRule: TypeAlias = Literal["auto", "manual"]
MazaisLoss: TypeAlias = Literal[7, 6]
SittingOut: TypeAlias = Literal["third", "second"]

# With the greatest win on top of this, a seat's chips are still exact in a double.
MOST_CHIPS = 10**15

PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "federation": {"all_pass": "pule", "mazais": False, "melnais": False, "deals": 24},
    "online": {"all_pass": "galdins"},
    "rondo": {
        "all_pass": "rondo",
        "mazais_overcall": True,
        "mazais_loss": 6,
        "sitting_out": "second",
        "melnais": False,
        "deals": 24,
    },
}
CHOICES: dict[str, tuple[Any, ...]] = {
    "all_pass": get_args(AllPass),
    "cut": get_args(CutRule),
    "mazais_loss": get_args(MazaisLoss),
    "sitting_out": get_args(SittingOut),
}
RANGES = {
    # At most this, the chips of the longest table stay exact in a double, and so in any JSON.
    "stake": (0, 1_000_000_000),
    "deals": (1, 10_000),
    "turn_seconds": (1, 604_800),
    "bot_delay_ms": (0, 5_000),
    "deal_pause_ms": (0, 30_000),
    "buy_in": (1, MOST_CHIPS),
}
NULLABLE = ("deals", "turn_seconds", "buy_in")
_SHORTEST_STAKED_TURN = 10


class Rules(NamedTuple):
    """Every option, resolved. Make one with `Rules.of`."""

    all_pass: AllPass = "galds"
    mazais: bool = True
    melnais: bool = False
    stake: int = 0
    deals: int | None = None
    turn_seconds: int | None = 60
    cut: CutRule = "auto"
    bot_delay_ms: int = 600
    deal_pause_ms: int = 3_000
    mazais_overcall: bool = False
    mazais_loss: MazaisLoss = 7
    sitting_out: SittingOut = "third"
    buy_in: int | None = None

    @property
    def has_pules(self) -> bool:
        return self.all_pass in ("pule", "rondo")

    @classmethod
    def of(cls, preset: str = "standard", **options: Any) -> "Rules":
        """A preset, with any options laid over it.

        >>> Rules.of("federation", deals=12).all_pass
        'pule'
        >>> Rules.of(stake=5).melnais
        True
        """
        if preset not in PRESETS:
            raise _invalid("preset", f"must be one of {', '.join(PRESETS)}.")
        if unknown := sorted(set(options) - set(cls._fields)):
            detail = f"{unknown[0]!r} is not an option. Use {', '.join(cls._fields)}."
            raise InvalidError("invalid_rules", detail)
        defaults: dict[str, Any] = {"melnais": bool(options.get("stake"))}
        rules = cls(**(defaults | PRESETS[preset] | options))
        check_rules(rules)
        return rules


def check_rules(rules: Rules) -> None:
    for name, choices in CHOICES.items():
        value = getattr(rules, name)
        if type(value) is not type(choices[0]) or value not in choices:
            raise _invalid(name, f"must be one of {', '.join(map(str, choices))}.")
    for name in ("mazais", "melnais", "mazais_overcall"):
        if type(getattr(rules, name)) is not bool:
            raise _invalid(name, "must be true or false.")
    for name, (least, most) in RANGES.items():
        value = getattr(rules, name)
        if value is None and name in NULLABLE:
            continue
        if type(value) is not int or not least <= value <= most:
            raise _invalid(name, f"must be a whole number from {least} to {most}.")
    if rules.melnais and not rules.stake:
        raise _invalid("melnais", "needs a stake. Set a stake, or leave melnais out.")
    if rules.buy_in and not rules.stake:
        raise _invalid("buy_in", "needs a stake. Set a stake, or leave buy_in out.")
    if rules.stake and rules.turn_seconds and rules.turn_seconds < _SHORTEST_STAKED_TURN:
        raise _invalid("turn_seconds", f"must be {_SHORTEST_STAKED_TURN} or more with a stake.")


def _invalid(option: str, fault: str) -> InvalidError:
    return InvalidError("invalid_rules", f"{option} {fault}", f"rules.{option}")
