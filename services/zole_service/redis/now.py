"""The current time. Redis's clock is the only one, so that no two hosts disagree on a deadline."""

from collections.abc import Callable

from zole.instants import Instant
from zole_service.redis.protocol import Client


class Now:
    """Redis's clock.

    Call it for the time. Tests move the time with `adjust`.
    """

    def __init__(self, client: Client, adjust: Callable[[Instant], Instant]) -> None:
        self._client = client
        self.adjust = adjust

    def __call__(self) -> Instant:
        return self.adjust(redis_time(self._client))


def redis_time(client: Client) -> int:
    seconds, microseconds = client.time()
    return int(seconds * 1000 + microseconds // 1000)
