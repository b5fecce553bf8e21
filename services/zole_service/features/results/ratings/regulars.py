"""Which opponents a player meets so often that results against them are not rated.

Friends can meet at will by asking for the same unusual rules, and a game that is thrown with care
looks like any other. So the rule goes by who meets, and not by how they play.
"""

from collections.abc import Sequence

TABLES_REMEMBERED = 20
# Of the remembered tables, how many are rated with the very same opponents, and with any one.
MOST_WITH_THE_SAME = 3
MOST_WITH_ONE = 10
_ID_DIGITS = 6  # Enough to tell apart the few dozen opponents whom one player has lately met.


def counted_opponents(recent: Sequence[str], opponents: Sequence[str]) -> list[str]:
    """Those whom a player is rated against. `recent` has the line-ups of their latest tables."""
    if recent.count(_lineup(opponents)) >= MOST_WITH_THE_SAME:
        return []
    met = " ".join(recent).split()
    return [each for each in opponents if met.count(_lineup([each])) < MOST_WITH_ONE]


def with_table_added(recent: Sequence[str], opponents: Sequence[str]) -> tuple[str, ...]:
    """Tables that earned nothing are remembered too, so playing on does not free anyone."""
    return (*recent, _lineup(opponents))[-TABLES_REMEMBERED:]


def _lineup(players: Sequence[str]) -> str:
    return " ".join(sorted(player[-_ID_DIGITS:] for player in players))
