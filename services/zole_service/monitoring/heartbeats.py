"""Signs of life: when moves could last be taken, the outages so far, and who is running."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from zole.instants import Instant
from zole_service.redis import heartbeat_keys
from zole_service.redis.checks import require_writable
from zole_service.redis.now import redis_time
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts
from zole_service.settings import ProcessSettings

_lua = Scripts(__file__)

BEAT_MS = 250
ALIVE_MS = 5_000
_OUTAGES_KEPT = 1_000


class Outage(NamedTuple):
    since: Instant
    until: Instant


class Uptime(NamedTuple):
    """When moves could last be taken, and the outages before that.

    `last_beat` is None in a store that no API process has served.
    """

    last_beat: Instant | None
    outages: list[Outage]


class Heartbeats:
    """Records that processes are alive, and the outages between the API's beats."""

    def __init__(self, client: Client, settings: ProcessSettings) -> None:
        self._client = client
        self.outage_ms = settings.outage_seconds * 1000

    def beat(self) -> Outage | None:
        """Record that moves can be taken now. Returns the outage that this ends, if any."""
        if self._client.is_cluster or self._client.has_replicas:
            require_writable(self._client)  # On a lone server, the beat itself shows it.
        limits = BEAT_MS // 2, self.outage_ms, _OUTAGES_KEPT
        keys = heartbeat_keys.PULSE, heartbeat_keys.OUTAGES
        ended = _lua.run(self._client, "beat", keys, *limits, replicated=False)
        return Outage(*ended) if ended else None

    def uptime(self, after: Instant) -> Uptime:
        """With the outages that ended after that time, oldest first."""
        beat, ended = _lua.run(
            self._client, "outages", (heartbeat_keys.PULSE, heartbeat_keys.OUTAGES), after
        )
        times = [int(float(time)) for time in ended]
        outages = list(map(Outage, times[::2], times[1::2]))
        return Uptime(None if beat is None else int(beat), outages)

    def unsettled_outage(self) -> Outage | None:
        """The latest outage, unless every turn has had its time back."""
        outages = self.uptime(int(self._client.hget(heartbeat_keys.PULSE, "settled") or 0)).outages
        return outages[-1] if outages else None

    def settle(self, outage: Outage) -> None:
        self._client.hset(heartbeat_keys.PULSE, "settled", outage.until)

    def report_alive(self, process: str, roles: Iterable[str]) -> None:
        _lua.run(self._client, "alive", [heartbeat_keys.ALIVE], ALIVE_MS, *_members(process, roles))

    def report_gone(self, process: str, roles: Iterable[str]) -> None:
        self._client.zrem(heartbeat_keys.ALIVE, *_members(process, roles))

    def alive(self) -> Counter[str]:
        """How many processes have each role: api, clock, or the name of a queue that they serve."""
        members = self._client.zrange(
            heartbeat_keys.ALIVE, redis_time(self._client), "+inf", byscore=True
        )
        return Counter(member.decode().partition(" ")[0] for member in members)


def _members(process: str, roles: Iterable[str]) -> list[str]:
    return [f"{role} {process}" for role in roles]
