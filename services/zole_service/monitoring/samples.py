"""Moving this process's metrics to the service's totals."""

import orjson
from prometheus_client import CollectorRegistry

from zole_service.metrics import REGISTRY
from zole_service.monitoring.totals import Totals
from zole_service.redis.now import Now


def sample_name(family: str, name: str, labels: dict[str, str]) -> str:
    """What a sample goes by in the totals."""
    return orjson.dumps([family, name, labels]).decode()


class Uploader:
    def __init__(
        self, totals: Totals, now: Now, process: str, registry: CollectorRegistry = REGISTRY
    ) -> None:
        self._totals, self._now = totals, now
        self._process, self._registry = process, registry
        self._batch = 0
        self._counted: dict[str, float] = {}
        self._unsent: dict[str, float] = {}
        self._had_gauges = False

    def upload(self) -> None:
        """Writes nothing for an idle process. After a failure, the next call loses nothing."""
        self._send()
        counts, gauges = self._collect()
        # A sample's first value is sent even if it is 0, or a histogram would lack buckets.
        self._unsent = {
            sample: value - self._counted.get(sample, 0)
            for sample, value in counts.items()
            if value != self._counted.get(sample)
        }
        self._counted, self._batch = counts, self._batch + 1
        self._send()
        if gauges:
            self._totals.set_gauges(self._process, gauges, self._now())
        elif self._had_gauges:
            self._totals.drop_gauges(self._process)
        self._had_gauges = bool(gauges)

    def _send(self) -> None:
        if self._unsent:
            self._totals.add(self._process, self._batch, self._unsent)
            self._unsent = {}

    def _collect(self) -> tuple[dict[str, float], dict[str, float]]:
        counts, gauges = {}, {}
        for family in self._registry.collect():
            for name, labels, value, *_ in family.samples:
                sample = sample_name(family.name, name, labels)
                if family.type == "gauge":
                    if value:
                        gauges[sample] = value
                elif not name.endswith("_created"):
                    counts[sample] = value
        return counts, gauges
