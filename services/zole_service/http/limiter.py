"""Token buckets in Redis, spent in batches, so that most requests need no round trip."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import redis

from zole_service.eventstore.keyring import Keyring
from zole_service.problems import ProblemError
from zole_service.recent import Recent
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

_BATCHES = 100
_REMEMBERED = 50_000
_PERIODS = {60: "a minute", 3600: "an hour"}


class Limit(NamedTuple):
    """Up to `size` at once, and that many again every `seconds`. `what` names them in a refusal."""

    what: str
    size: int
    seconds: int


@dataclass(slots=True)
class _Held:
    requests: int = 0
    refused_until: float = 0


class Limiter:
    """Counts requests against rate limits that all API processes share."""

    def __init__(
        self,
        client: Client,
        keyring: Keyring,
        now: Now,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._client, self._keyring, self._now = client, keyring, now
        self._clock = clock
        self._held: Recent[tuple[Limit, str], _Held] = Recent(_REMEMBERED)

    def spend(self, limit: Limit, subject: str, amount: int = 1) -> None:
        """Count one request, or that amount of work, or raise the 429 problem."""
        held = self._held.get((limit, subject)) or self._held.put((limit, subject), _Held())
        if held.requests < amount:
            self.refuse_if_spent(limit, subject)
            granted, wait_ms = self._take_batch(limit, subject, amount)
            held.requests += granted
            if held.requests < amount:
                wait_ms = wait_ms or 1000 * limit.seconds * amount // limit.size
                held.refused_until = self._clock() + wait_ms / 1000
                raise _too_many(limit, wait_ms / 1000)
        held.requests -= amount

    def refuse_if_spent(self, limit: Limit, subject: str) -> None:
        """Repeat a refusal that still stands, without counting and without asking Redis."""
        held = self._held.get((limit, subject))
        if held and (wait := held.refused_until - self._clock()) > 0:
            raise _too_many(limit, wait)

    def _take_batch(self, limit: Limit, subject: str, least: int) -> tuple[int, int]:
        """How many requests were granted and, if none, the milliseconds until there will be one."""
        batch = max(least, limit.size // _BATCHES)
        # A digest, so that Redis and its backups hold nobody's address.
        bucket = self._keyring.mac("rate", f"{limit.what}\0{subject}".encode()).hex()[:24]
        try:
            arguments = self._now(), limit.size, limit.seconds * 1000, batch
            granted, wait_ms = _lua.run(
                self._client, "allowance", [f"zole:rate:{bucket}"], *arguments, replicated=False
            )
        except redis.RedisError:
            # Whether the request can be served without Redis is for its route to say.
            return batch, 0
        return granted, wait_ms


def _too_many(limit: Limit, wait_seconds: float) -> ProblemError:
    seconds = max(1, math.ceil(wait_seconds))
    detail = (
        f"Too many {limit.what}: the limit is {limit.size:,} {_PERIODS[limit.seconds]}. "
        f"Try again in {seconds} s."
    )
    return ProblemError(429, "rate_limited", detail, headers={"Retry-After": str(seconds)})
