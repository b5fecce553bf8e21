"""The clock sleeps until something is due, leases it, and enqueues a job. Any number may run."""

import threading
import time
from typing import Any

import redis

from zole.instants import Instant
from zole_service.eventstore.schedule import ANNOUNCE_WITHIN_MS, Schedule, ScheduledTask
from zole_service.jobs.queues import Queues
from zole_service.jobs.tasks import Tasks
from zole_service.logs import RedisTrouble
from zole_service.redis import layout
from zole_service.redis.checks import require_writable
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client

_SURVEY_SECONDS = ANNOUNCE_WITHIN_MS / 2 / 1000
_RETRY_SECONDS = 0.25


class Clock:
    """Turns tasks that are due into jobs on the queues."""

    def __init__(
        self, client: Client, now: Now, schedule: Schedule, tasks: Tasks, queues: Queues
    ) -> None:
        self._client, self._now, self._schedule = client, now, schedule
        self._kinds, self._queues = tasks.named, queues
        self._next_due: dict[int, Instant] = {}

    def run(self, stop: threading.Event) -> None:
        trouble = RedisTrouble()
        while not stop.is_set():
            with trouble, self._client.pubsub(ignore_subscribe_messages=True) as news:
                news.subscribe(layout.DUE_CHANNEL)
                while not stop.is_set():
                    # Leasing for jobs that must fail would only lengthen their backoff.
                    require_writable(self._client)
                    self.survey()
                    self._keep_time(news, time.monotonic() + _SURVEY_SECONDS)
                    trouble.failing = False
            stop.wait(_RETRY_SECONDS)

    def survey(self) -> None:
        """Look at every shard, since an announcement can be lost."""
        self._next_due = self._schedule.earliest()

    def dispatch(self) -> float | None:
        """Enqueue all that is known to be due. Returns the seconds until more will be."""
        if not self._next_due:
            return None
        now, started = self._now(), time.monotonic()
        for shard in [shard for shard, due in self._next_due.items() if due <= now]:
            tasks, next_due = self._schedule.lease(shard, now)
            if next_due is None:
                del self._next_due[shard]
            else:
                self._next_due[shard] = next_due
            # A later release may know tasks that this one does not; its own clock will take them.
            self._enqueue([task for task in tasks if task.name in self._kinds], now)
        if not self._next_due:
            return None
        return (min(self._next_due.values()) - now) / 1000 - (time.monotonic() - started)

    def _enqueue(self, tasks: list[ScheduledTask], now: Instant) -> None:
        try:
            self._queues.enqueue(tasks)
        except redis.RedisError:
            self._schedule.release(tasks, now)
            raise

    def _keep_time(self, announcements: Any, until: float) -> None:
        while (left := until - time.monotonic()) > 0:
            idle = self.dispatch()
            wait = left if idle is None else max(0.0, min(left, idle))
            while (message := announcements.get_message(timeout=wait)) is not None:
                shard, due = map(int, message["data"].split())
                self._next_due[shard] = min(due, self._next_due.get(shard, due))
                wait = 0
