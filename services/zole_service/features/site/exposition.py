"""The whole service's metrics, in Prometheus's text format."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import product

import orjson
import redis
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily

from zole.instants import Instant
from zole_service.eventstore.followers import Followers
from zole_service.eventstore.outbox import Outbox, SetAside
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.features.site.env import HealthEnv
from zole_service.http.routing import all_operations
from zole_service.jobs.queues import QUEUES, Queues
from zole_service.metrics import REGISTRY
from zole_service.monitoring.samples import sample_name
from zole_service.redis import layout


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
        yield from _of_followers(env, now)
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


def _of_followers(env: HealthEnv, now: Instant) -> Iterator[Metric]:
    """A quarantined history is left out, since the operator has dealt with it."""
    outbox, names = env.parts.get(Outbox), env.parts.get(Followers).named
    keys = {x.aggregate.keys.kind: x.aggregate.keys for x in repositories(env.parts.get(Features))}

    @cache
    def quarantined(kind: str, shard: int) -> set[bytes]:
        return env.redis.smembers(keys[kind].quarantine(shard))

    aside: dict[str, list[SetAside]] = {name: [] for name in names}
    for each in outbox.all_set_aside():
        kind, id = each.history
        if keys[kind].stream(id).encode() not in quarantined(kind, layout.shard_of(id)):
            aside.setdefault(each.follower, []).append(each)
    unread = min(now, outbox.oldest_unread() or now)
    lags = {
        name: (now - min([unread, *(each.since for each in some)])) / 1000
        for name, some in aside.items()
    }
    yield _gauge("zole_follower_lag_seconds", "Age of the oldest commit owed.", "follower", lags)
    yield _gauge(
        "zole_follower_histories_set_aside",
        "Histories that a follower has failed on, and retries.",
        "follower",
        {name: len(some) for name, some in aside.items()},
    )


def _expected(env: HealthEnv) -> Iterator[str]:
    """Counters that are shown from 0: `rate` cannot see the counts that a series begins with."""
    operations = {each.name: each.status for each in all_operations(env.parts.get(Features))}
    for name, success in (operations | {"unknown": 404}).items():
        for status in (success, 500, 503):
            labels = {"operation": name, "status": str(status)}
            yield sample_name("zole_requests", "zole_requests_total", labels)
    for task, outcome in product(env.tasks.named, ("done", "failed")):
        yield sample_name("zole_jobs", "zole_jobs_total", {"task": task, "outcome": outcome})
    for follower in env.parts.get(Followers).named:
        labels = {"follower": follower}
        yield sample_name("zole_follower_commits", "zole_follower_commits_total", labels)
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
