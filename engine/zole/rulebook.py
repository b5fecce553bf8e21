"""The versions of the rules that no table option changes, such as what each contract pays.

A table records its `rules_version` when it is created, and is played and audited by that version
for ever. So a released version is never edited: see
docs/contributors/changing-an-event-or-a-rule.md.
"""

from typing import Literal, NamedTuple, TypeAlias, get_args

from zole.terms import Contract, Grade

RulesVersion: TypeAlias = Literal[1, 2]


class Rulebook(NamedTuple):
    """One version of the rules. The engine reads it as `table.rulebook`."""

    rates: dict[Contract, dict[Grade, int]]  # What each other seat pays the declarer.
    mazais_win: int
    all_pass_rate: int  # In galds and galdins.
    rondo_rates: dict[str, int]  # What a hand that does not lose is owed.
    timeouts_until_away: int
    plays_out_rounds: bool  # A tournament's table plays on when all its people are away.
    entropy_chains: bool  # Players may bind themselves to their part in each shuffle.
    keeps_last_bot: bool  # A staked table cannot come to be played for chips by losing its bots.


def _by_grade(*rates: int) -> dict[Grade, int]:
    return dict(zip(get_args(Grade), rates, strict=True))


_VERSION_1 = Rulebook(
    rates={
        "lielais": _by_grade(3, 2, 1, -2, -3, -4),
        "zole": _by_grade(7, 6, 5, -6, -7, -8),
        "melnais": _by_grade(14, 12, 10, -12, -14, -16),
    },
    mazais_win=6,
    all_pass_rate=2,
    rondo_rates={"no_tricks": 3, "30_or_fewer": 2, "31_or_more": 1},
    timeouts_until_away=2,
    plays_out_rounds=False,
    entropy_chains=False,
    keeps_last_bot=False,
)
_VERSION_2 = _VERSION_1._replace(plays_out_rounds=True, entropy_chains=True, keeps_last_bot=True)

RULEBOOKS: dict[RulesVersion, Rulebook] = {1: _VERSION_1, 2: _VERSION_2}
LATEST_RULES_VERSION: RulesVersion = max(RULEBOOKS)
