"""An RQ worker that runs our tasks in its own process, and nothing else."""

from importlib import import_module
from typing import Any

import structlog
from rq import SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer

import zole_bots
from zole_service.bootstrap import Service
from zole_service.queues import QUEUE_OF
from zole_service.store.duties import Duty

_NEED_THE_SOLVER = {"search", "reviews"}
_UNUSED_HOOKS = (b"callback", b"webhook", b"repeat")


def run_duty(service: Service, duty: Duty) -> None:
    if duty.task not in QUEUE_OF:
        raise ValueError(f"there is no task {duty.task!r}")
    with structlog.contextvars.bound_contextvars(table=duty.table, task=duty.task):
        import_module(f"zole_service.jobs.tasks.{duty.task}").run(service, duty)


def make_worker(service: Service, queues: tuple[str, ...]) -> SimpleWorker:
    """Earlier queues go first. The solver is compiled now, so that no job waits for it."""

    class DutyJob(Job):
        """A worker holds the keys, so whoever can write to the queue must not choose its code."""

        def restore(self, raw_data: dict[bytes, bytes]) -> Any:
            plain = {k: v for k, v in raw_data.items() if not any(h in k for h in _UNUSED_HOOKS)}
            return super().restore(plain)

        def _execute(self) -> None:
            run_duty(service, Duty(*self.args))

    if not _NEED_THE_SOLVER.isdisjoint(queues):
        zole_bots.warm_up()
    worker = SimpleWorker(
        queues,
        connection=service.queue_redis,
        job_class=DutyJob,
        serializer=JSONSerializer,
        log_job_description=False,
        worker_ttl=30,
    )
    worker.max_connection_wait_time = 1.0
    return worker
