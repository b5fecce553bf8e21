"""Putting work on RQ's queues. The API and the clock both do, and workers take it off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeAlias

from rq import Queue
from rq.serializers import JSONSerializer

from zole_service.redis.connection import Client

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
_RESULTS_A_JOB = 8  # Few enough that an easy bot does not wait long behind them.
_Duty: TypeAlias = tuple[str, str, int, int]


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

    def enqueue(self, duties: Iterable[_Duty]) -> None:
        """Each is a table, a task, a mark and the number of the attempt, as in a `Duty`."""
        batches: dict[str, list[Any]] = defaultdict(list)
        for some in _into_jobs(duties):
            table, task, mark, _ = some[0]
            job = Queue.prepare_data(
                f"zole_service.jobs.tasks.{task}.run",
                args=tuple(chain.from_iterable(some)),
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


def _into_jobs(duties: Iterable[_Duty]) -> Iterator[list[_Duty]]:
    """Results share jobs, since RQ's bookkeeping for a job costs as much as projecting a deal."""
    results = []
    for duty in duties:
        if duty[1] == "results":
            results.append(duty)
        else:
            yield [duty]
    for first in range(0, len(results), _RESULTS_A_JOB):
        yield results[first : first + _RESULTS_A_JOB]
