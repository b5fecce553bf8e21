"""An RQ worker that runs our tasks in its own process, and nothing else."""

import logging
import threading
import time
from functools import cache
from typing import Any, cast

import redis
import structlog
from rq import SimpleWorker
from rq.exceptions import DequeueTimeout
from rq.job import Job
from rq.serializers import JSONSerializer

from zole_service.eventstore.schedule import ScheduledTask
from zole_service.jobs.tasks import Tasks
from zole_service.logs import RedisTrouble
from zole_service.metrics import JOBS
from zole_service.parts import Parts
from zole_service.redis.connection import TIMEOUT_SECONDS
from zole_service.redis.protocol import QueueClient

_UNUSED_HOOKS = (b"callback", b"webhook", b"repeat")
_RETRY_SECONDS = 0.25
_REGISTER_SECONDS = 20
_log = structlog.get_logger()


def keep_working(parts: Parts, queues: tuple[str, ...], stop: threading.Event) -> None:
    """Until `stop` is set, and the job in hand is done. RQ itself quits when Redis fails it."""
    trouble = RedisTrouble()
    while not stop.is_set():
        with trouble:
            make_worker(parts, queues, stop).work()
        stop.wait(_RETRY_SECONDS)


def make_worker(
    parts: Parts, queues: tuple[str, ...], stop: threading.Event | None = None
) -> SimpleWorker:
    """Earlier queues go first."""

    class TaskJob(Job):
        """A worker holds the keys, so whoever can write to the queue must not choose its code."""

        def restore(self, raw_data: dict[bytes, bytes]) -> Any:
            plain = {k: v for k, v in raw_data.items() if not any(h in k for h in _UNUSED_HOOKS)}
            return super().restore(plain)

        def _execute(self) -> None:
            _start(parts.get(Tasks), ScheduledTask(*self.args))

    worker = _Worker(
        queues,
        connection=cast(redis.Redis, parts.get(QueueClient)),
        job_class=TaskJob,
        serializer=JSONSerializer,
        log_job_description=False,
        worker_ttl=30,
    )
    worker.stop = stop or threading.Event()
    return worker


def _start(tasks: Tasks, task: ScheduledTask) -> None:
    """A task with `threads` runs in one, once one is free. The process does not exit before it."""
    if not (kind := tasks.named.get(task.name)) or not kind.threads:
        _attempt(tasks, task)
        return
    free = _free_threads(kind.name, kind.threads)

    def run() -> None:
        try:
            _attempt(tasks, task)
        finally:
            free.release()

    free.acquire()
    threading.Thread(target=run, daemon=False).start()


@cache
def _free_threads(task: str, count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


def _attempt(tasks: Tasks, task: ScheduledTask) -> None:
    """The clock tries a failed task again. RQ would log and store the exception's own words."""
    outcome, kind = "failed", tasks.named.get(task.name)
    about = {kind.subject if kind else "id": task.id, "task": task.name}
    try:
        tasks.run(task)
        outcome = "done"
    except redis.RedisError as error:
        cause = f"{type(error).__name__}: {error}"
        _log.warning("redis_unavailable", **about, error=cause)
    except Exception:  # noqa: BLE001
        _log.exception("job_failed", **about, attempt=task.attempt)
    JOBS.labels(task.name if kind else "unknown", outcome).inc()


def _is_not_about_redis(record: logging.LogRecord) -> bool:
    """RQ would say that it is quitting, when it is only about to connect again."""
    return not (record.exc_info and isinstance(record.exc_info[1], redis.RedisError))


class _Worker(SimpleWorker):
    """It waits for a job a second at a time, so it soon notices a stop or a lost Redis."""

    stop: threading.Event
    _registered_at = float("-inf")

    @property
    def dequeue_timeout(self) -> int:
        return 1

    @property
    def connection_timeout(self) -> int:
        return int(TIMEOUT_SECONDS)

    def bootstrap(self, *_: Any, **__: Any) -> None:
        # RQ would add log handlers of its own, and obey commands from whoever can publish.
        self.log.setLevel(logging.WARNING)
        self.log.addFilter(_is_not_about_redis)
        self.register_birth()  # type: ignore[no-untyped-call]

    def _install_signal_handlers(self) -> None:
        pass

    def increment_total_working_time(self, *_: Any, **__: Any) -> None:
        """Redis 8 would write RQ's HINCRBYFLOAT to its file in a form that 7.0 cannot load."""

    def handle_exception(self, job: Job, *exc_info: Any) -> None:
        """Tasks never raise this far: the job was malformed, or the queue lost it as it ran."""
        _log.warning("job_dropped", error=exc_info[0].__name__)

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        # RQ asks three times a job, and on a durable Redis each costs a flush to the disk.
        if time.monotonic() - self._registered_at > _REGISTER_SECONDS:
            super().heartbeat(timeout, pipeline)
            self._registered_at = time.monotonic()

    def dequeue_job_and_maintain_ttl(self, timeout: int | None, max_idle_time: Any = None) -> Any:
        trouble = RedisTrouble()
        while not self.stop.is_set():
            with trouble:
                self.heartbeat()
                try:
                    return self._dequeue(timeout)
                except DequeueTimeout:
                    continue
            self.stop.wait(_RETRY_SECONDS)
        return None

    def _dequeue(self, timeout: int | None) -> Any:
        found = self.queue_class.dequeue_any(
            self.queues, timeout, self.connection, self.job_class, self.serializer
        )
        if found:
            found[0].redis_server_version = self.get_redis_server_version()  # type: ignore[no-untyped-call]
        return found
