"""Metrics added up in Redis, so that one scrape covers every process on every host."""

from collections import defaultdict
from collections.abc import Mapping

import orjson

from zole_service.redis import heartbeat_keys
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

_GAUGE_LIFE_MS = 10_000


class Totals:
    """The totals of all processes' metrics.

    Values go by sample: a metric's name with its labels, as text.
    """

    def __init__(self, client: Client) -> None:
        self._client = client

    def add(self, process: str, batch: int, increases: Mapping[str, float]) -> None:
        """Safe to repeat, with the same batch, until the process sends its next."""
        keys = heartbeat_keys.TOTALS, f"{heartbeat_keys.TOTALS}:batch:{process}"
        pairs = (part for pair in increases.items() for part in pair)
        _lua.run(self._client, "add_totals", keys, batch, *pairs)

    def set_gauges(self, process: str, values: Mapping[str, float], now: int) -> None:
        """They count for a few seconds, so that a dead process's streams do not count for ever."""
        self._client.hset(
            heartbeat_keys.GAUGES, process, orjson.dumps([now + _GAUGE_LIFE_MS, values])
        )

    def drop_gauges(self, process: str) -> None:
        self._client.hdel(heartbeat_keys.GAUGES, process)

    def read(self, now: int) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float)
        for sample, value in self._client.hgetall(heartbeat_keys.TOTALS).items():
            totals[sample.decode()] = float(value)
        for process, packed in self._client.hgetall(heartbeat_keys.GAUGES).items():
            expires, values = orjson.loads(packed)
            if expires < now:
                self.drop_gauges(process.decode())
                continue
            for sample, value in values.items():
                totals[sample] += value
        return totals
