"""A table's options."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from zole.errors import InvalidError

AllPass: TypeAlias = Literal["galds", "galdins", "pule"]
CutRule: TypeAlias = Literal["auto", "manual"]

PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "federation": {"all_pass": "pule", "mazais": False, "melnais": False, "deals": 24},
    "online": {"all_pass": "galdins"},
}
CHOICES: dict[str, tuple[str, ...]] = {"all_pass": get_args(AllPass), "cut": get_args(CutRule)}
RANGES = {
    # At most this, the chips of the longest table stay exact in a double, and so in any JSON.
    "stake": (0, 1_000_000_000),
    "deals": (1, 10_000),
    "turn_seconds": (1, 604_800),
    "bot_delay_ms": (0, 5_000),
    "deal_pause_ms": (0, 30_000),
}
NULLABLE = ("deals", "turn_seconds")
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

    @classmethod
    def of(cls, preset: str = "standard", **options: Any) -> "Rules":
        """A preset, with any options laid over it.

        >>> Rules.of("federation", deals=12).all_pass
        'pule'
        >>> Rules.of(stake=5).melnais
        True
        """
        if preset not in PRESETS:
            raise _invalid(f"preset must be one of {', '.join(PRESETS)}.")
        if unknown := sorted(set(options) - set(cls._fields)):
            raise _invalid(f"{unknown[0]!r} is not an option. Use {', '.join(cls._fields)}.")
        defaults: dict[str, Any] = {"melnais": bool(options.get("stake"))}
        rules = cls(**(defaults | PRESETS[preset] | options))
        check_rules(rules)
        return rules


def check_rules(rules: Rules) -> None:
    for name, choices in CHOICES.items():
        if getattr(rules, name) not in choices:
            raise _invalid(f"{name} must be one of {', '.join(choices)}.")
    for name in ("mazais", "melnais"):
        if type(getattr(rules, name)) is not bool:
            raise _invalid(f"{name} must be true or false.")
    for name, (least, most) in RANGES.items():
        value = getattr(rules, name)
        if value is None and name in NULLABLE:
            continue
        if type(value) is not int or not least <= value <= most:
            raise _invalid(f"{name} must be a whole number from {least} to {most}.")
    if rules.melnais and not rules.stake:
        raise _invalid("melnais needs a stake. Set a stake, or leave melnais out.")
    if rules.stake and rules.turn_seconds and rules.turn_seconds < _SHORTEST_STAKED_TURN:
        raise _invalid(f"turn_seconds must be {_SHORTEST_STAKED_TURN} or more with a stake.")


def _invalid(detail: str) -> InvalidError:
    return InvalidError("invalid_rules", detail)
