"""Putting work on RQ's queues. The API and the clock both do, and workers take it off."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast

import redis
from rq import Queue
from rq.serializers import JSONSerializer

from zole_service.eventstore.schedule import ScheduledTask
from zole_service.feature_list import Features
from zole_service.jobs.tasks import Tasks, all_tasks
from zole_service.redis.protocol import QueueClient

QUEUES = ("timeouts", "bots", "results", "search", "reviews", "webhooks")
# The queues that may share a worker. Timeouts never wait behind anything slow.
WORKER_GROUPS = (("timeouts",), ("bots", "results"), ("search", "reviews"), ("webhooks",))
_JOB_SECONDS = 60
_KEEP_SECONDS = 600


def idle_queues(features: Features, settings: object) -> set[str]:
    """Those whose tasks are all turned off. They need no worker of their own."""
    return set(QUEUES) - {
        each.queue for each in all_tasks(features).values() if each.enabled(settings)
    }


def queues_to_serve(asked: tuple[str, ...], idle: set[str]) -> tuple[str, ...]:
    """An idle queue may still have tasks from when it was in use, and someone must clear them.

    That falls to the timeouts' worker: one that stores moves is sure to have the true settings.
    """
    return (*asked, *sorted(idle - set(asked))) if "timeouts" in asked else asked


class Queues:
    """RQ's queues, by name."""

    def __init__(self, client: QueueClient, tasks: Tasks) -> None:
        self._client = cast(redis.Redis, client)
        self._tasks = tasks.named
        self.named = {
            name: Queue(name, connection=self._client, serializer=JSONSerializer) for name in QUEUES
        }

    def depths(self) -> dict[str, int]:
        return {name: queue.count for name, queue in self.named.items()}

    def enqueue(self, tasks: Iterable[ScheduledTask]) -> None:
        by_name: dict[str, list[ScheduledTask]] = defaultdict(list)
        for each in tasks:
            by_name[each.name].append(each)
        with self._client.pipeline() as pipeline:
            for name, some in by_name.items():
                kind = self._tasks[name]
                if any(each.attempt > 1 for each in some):
                    # A lease also runs out while its job only waits in a long queue.
                    waiting = {job.rpartition("-")[0] for job in self.named[kind.queue].job_ids}
                    some = [each for each in some if _label(each) not in waiting]
                self.named[kind.queue].enqueue_many(list(map(_job, some)), pipeline=pipeline)
            pipeline.execute()


def _job(task: ScheduledTask) -> Any:
    id, name, seq, _ = task
    return Queue.prepare_data(
        f"zole.{name}",  # Only a label: a worker never imports what a job names.
        args=tuple(task),
        job_id=f"{_label(task)}-{secrets.token_hex(6)}",
        description=f"{name} {id} {seq}",
        timeout=_JOB_SECONDS,
        result_ttl=0,
        ttl=_KEEP_SECONDS,
        failure_ttl=_KEEP_SECONDS,
    )


def _label(task: ScheduledTask) -> str:
    return f"{task.name}-{task.id}-{task.seq}"
