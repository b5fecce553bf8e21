"""Whom each player has blocked: one sorted set a player, ordered by the time of the block."""

from collections.abc import Collection

from zole_service.eventstore.index import Listing
from zole_service.hooks import Hook, Hooks
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

MOST_BLOCKS = 1_000

# The first player has just blocked the second. It runs again if the request is repeated.
BLOCKED: Hook[[PlayerId, PlayerId], None] = Hook()


class Blocks:
    def __init__(self, client: Client, now: Now, hooks: Hooks) -> None:
        self._client, self._now, self._hooks = client, now, hooks

    def add(self, player: PlayerId, other: PlayerId) -> None:
        if other == player:
            raise ProblemError(422, "that_is_you", "You cannot block yourself.")
        if not _lua.run(self._client, "block", [_key(player)], other, self._now(), MOST_BLOCKS):
            detail = f"You may block {MOST_BLOCKS:,} players at most. Unblock someone first."
            raise ProblemError(409, "too_many_blocks", detail)
        for react in self._hooks.of(BLOCKED):
            react(player, other)

    def remove(self, player: PlayerId, other: PlayerId) -> None:
        self._client.zrem(_key(player), other)

    def clear(self, player: PlayerId) -> None:
        self._client.delete(_key(player))

    def of(self, player: PlayerId) -> list[Listing]:
        """Everyone whom the player has blocked, the latest first."""
        found = self._client.zrange(_key(player), 0, -1, desc=True, withscores=True)
        return [Listing(int(at), other.decode()) for other, at in found]

    def among(self, player: PlayerId, others: Collection[PlayerId]) -> set[PlayerId]:
        """Those of the others whom the player has blocked."""
        scores = self._client.zmscore(_key(player), list(others)) if others else []
        return {other for other, at in zip(others, scores, strict=True) if at is not None}

    def keep_apart(self, player: PlayerId, others: Collection[PlayerId]) -> bool:
        """Whether the player has blocked any of the others, or any of them the player."""
        return bool(self.among(player, others)) or any(self.among(o, [player]) for o in others)


def _key(player: PlayerId) -> str:
    return f"zole:blocks:{{{player}}}"
