"""The whole service's metrics, in Prometheus's text format."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product

import orjson
import redis
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily

from zole_service.eventstore.followers import Followers
from zole_service.eventstore.outbox import OutboxReader
from zole_service.feature_list import Features
from zole_service.features.health.env import HealthEnv
from zole_service.http.routing import all_operations
from zole_service.jobs.queues import QUEUES, Queues
from zole_service.metrics import REGISTRY
from zole_service.monitoring.samples import sample_name


def metrics_text(env: HealthEnv) -> bytes:
    return generate_latest(_Collector(env))


class _Collector:
    def __init__(self, env: HealthEnv) -> None:
        self._env = env

    def collect(self) -> Iterator[Metric]:
        env, now = self._env, self._env.now()
        env.parts.get(Features).collect("metrics", object)  # Registers their metrics.
        yield from _counted(dict.fromkeys(_expected(env), 0.0) | env.totals.read(now))

        lags = env.schedule.lags(now)
        seconds = {
            task: lags.get(task, 0) / 1000
            for task, kind in env.tasks.named.items()
            if kind.on_the_clock
        }
        yield _gauge(
            "zole_duty_lag_seconds", "Age of the oldest work that is due.", "task", seconds
        )
        yield GaugeMetricFamily(
            "zole_projection_lag_seconds",
            "Age of the oldest result that is not in the ledgers and ratings yet.",
            seconds["results"],
        )
        followers = env.parts.get(Followers).of_outboxes
        unread = {each.name: OutboxReader(env.parts, each).oldest_unread() for each in followers}
        behind = {name: max(0, now - (at or now)) / 1000 for name, at in unread.items()}
        yield _gauge(
            "zole_follower_lag_seconds",
            "Age of the oldest unread outbox entry.",
            "follower",
            behind,
        )
        alive = env.heartbeats.alive()
        running = {role: alive[role] for role in ("api", "clock", *QUEUES)}
        yield _gauge("zole_processes", "Live processes, by role or queue.", "role", running)
        outages = env.heartbeats.uptime(after=0).outages
        yield GaugeMetricFamily(
            "zole_last_outage_end_seconds",
            "When the latest outage ended, in Unix time.",
            outages[-1].until / 1000 if outages else 0,
        )
        # The rest is still worth having while the queue's own Redis is down.
        with suppress(redis.RedisError):
            depths = env.parts.get(Queues).depths()
            yield _gauge("zole_queue_depth", "Jobs that wait for a worker.", "queue", depths)


def _expected(env: HealthEnv) -> Iterator[str]:
    """Counters that are shown from 0: `rate` cannot see the counts that a series begins with."""
    operations = {each.name: each.status for each in all_operations(env.parts.get(Features))}
    for name, success in (operations | {"unknown": 404}).items():
        for status in (success, 500, 503):
            labels = {"operation": name, "status": str(status)}
            yield sample_name("zole_requests", "zole_requests_total", labels)
    for task, outcome in product(env.tasks.named, ("done", "failed")):
        yield sample_name("zole_jobs", "zole_jobs_total", {"task": task, "outcome": outcome})
    for family in REGISTRY.collect():
        counts = (sample for sample in family.samples if sample.name == f"{family.name}_total")
        yield from (sample_name(family.name, sample.name, sample.labels) for sample in counts)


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
