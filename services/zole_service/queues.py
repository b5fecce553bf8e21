"""Putting work on RQ's queues. The API and the clock both do, and workers take it off."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from rq import Queue
from rq.serializers import JSONSerializer

from zole_service.store.connection import Client

QUEUE_OF = {
    "timeout": "timeouts",
    "wait": "timeouts",
    "bot": "bots",
    "results": "results",
    "search": "search",
    "review": "reviews",
    "webhook": "webhooks",
}
QUEUES = tuple(dict.fromkeys(QUEUE_OF.values()))
# The queues that may share a worker. Timeouts never wait behind anything slow.
WORKER_GROUPS = (("timeouts",), ("bots", "results"), ("search", "reviews"), ("webhooks",))

_JOB_SECONDS = 60
_KEEP_SECONDS = 600


def queues_to_serve(asked: tuple[str, ...], *, sends_webhooks: bool) -> tuple[str, ...]:
    """Where no webhooks are sent, that queue has no worker, yet its duties must be cleared.

    It falls to the timeouts' worker: one that stores moves is sure to be told of any webhook URL.
    """
    if sends_webhooks or "timeouts" not in asked or "webhooks" in asked:
        return asked
    return (*asked, "webhooks")


class Queues:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.named = {
            name: Queue(name, connection=client, serializer=JSONSerializer) for name in QUEUES
        }

    def depths(self) -> dict[str, int]:
        return {name: queue.count for name, queue in self.named.items()}

    def enqueue(self, jobs: Iterable[tuple[str, str, int, int]]) -> None:
        """Each job is a table, a task, a mark and the number of the attempt, as in a `Duty`."""
        batches: dict[str, list[Any]] = defaultdict(list)
        for table, task, mark, attempt in jobs:
            job = Queue.prepare_data(
                f"zole_service.jobs.tasks.{task}.run",
                args=(table, task, mark, attempt),
                description=f"{task} {table} {mark}",
                timeout=_JOB_SECONDS,
                result_ttl=0,
                ttl=_KEEP_SECONDS,
                failure_ttl=_KEEP_SECONDS,
            )
            batches[QUEUE_OF[task]].append(job)
        if batches:
            with self._client.pipeline() as pipeline:
                for name, batch in batches.items():
                    self.named[name].enqueue_many(batch, pipeline=pipeline)
                pipeline.execute()
