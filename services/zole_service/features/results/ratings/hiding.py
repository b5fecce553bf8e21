"""Suspended and erased players keep their ratings, but are on no leaderboard."""

from collections.abc import Iterable

from zole_service.features.results.ratings.env import RatingsEnv
from zole_service.features.results.ratings.periods import shown_periods
from zole_service.http.callers import PlayerId


def set_hidden(env: RatingsEnv, player: PlayerId, is_hidden: bool) -> None:
    for board in (env.ratings, *map(env.ratings.of_period, shown_periods(env.now()))):
        board.set_hidden(player, is_hidden)


def update_hidden(env: RatingsEnv, players: Iterable[str]) -> None:
    """Hide or show each player as their record says. An imported player has none."""
    for player in map(PlayerId, players):
        # It looks again after a change, in case an operator acted meanwhile.
        while (wanted := _must_hide(env, player)) != env.ratings.is_hidden(player):
            set_hidden(env, player, wanted)


def _must_hide(env: RatingsEnv, player: PlayerId) -> bool:
    record = env.players.get(player)
    return record is None or record.suspended
