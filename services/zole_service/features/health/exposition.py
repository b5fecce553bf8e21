"""The whole service's metrics, in Prometheus's text format."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import orjson
import redis
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily

from zole_service.app import Service
from zole_service.jobs.queues import QUEUE_OF, QUEUES, Queues
from zole_service.metrics import REGISTRY


def metrics_text(service: Service) -> bytes:
    return generate_latest(_Collector(service))


class _Collector:
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[Metric]:
        service, now = self._service, self._service.now()
        yield from _counted(service.totals.read(now))

        lags = service.duties.lags(now)
        seconds = {task: lags.get(task, 0) / 1000 for task in QUEUE_OF if task != "review"}
        yield _gauge(
            "zole_duty_lag_seconds", "Age of the oldest work that is due.", "task", seconds
        )
        yield GaugeMetricFamily(
            "zole_projection_lag_seconds",
            "Age of the oldest result that is not in the ledgers and ratings yet.",
            seconds["results"],
        )
        alive = service.pulse.alive()
        running = {role: alive[role] for role in ("api", "clock", *QUEUES)}
        yield _gauge("zole_processes", "Live processes, by role or queue.", "role", running)
        outages = service.pulse.uptime(after=0).outages
        yield GaugeMetricFamily(
            "zole_last_outage_end_seconds",
            "When the latest outage ended, in Unix time.",
            outages[-1].until / 1000 if outages else 0,
        )
        # The rest is still worth having while the queue's own Redis is down.
        with suppress(redis.RedisError):
            depths = Queues(service.queue_redis).depths()
            yield _gauge("zole_queue_depth", "Jobs that wait for a worker.", "queue", depths)


def _counted(totals: Mapping[str, float]) -> Iterator[Metric]:
    families = {m.name: Metric(m.name, m.documentation, m.type) for m in REGISTRY.collect()}
    for sample, value in totals.items():
        family, name, labels = orjson.loads(sample)
        if family in families:  # Another release may count other things.
            families[family].add_sample(name, labels, value)
    for metric in families.values():
        if metric.type == "gauge" and not metric.samples:
            metric.add_sample(metric.name, {}, 0)
        metric.samples.sort(
            key=lambda sample: (
                sorted(pair for pair in sample.labels.items() if pair[0] != "le"),
                sample.name,
                float(sample.labels.get("le", 0)),
            )
        )
        yield metric


def _gauge(name: str, purpose: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, purpose, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
