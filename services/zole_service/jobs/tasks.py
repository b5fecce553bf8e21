"""The kinds of job that features declare, and running one."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import structlog

from zole_service.eventstore.schedule import ScheduledTask
from zole_service.feature_list import Features
from zole_service.hooks import Hook
from zole_service.parts import Parts

_Run: TypeAlias = Callable[[Any, ScheduledTask], object]


class Task(NamedTuple):
    """A kind of job.

    `run(env, task)` does the job. It may be run twice, early or late, and must not mind.
    """

    name: str
    queue: str
    run: _Run
    subject: str  # What its ids are of, as the log names it.
    enabled: Callable[[Any], bool] = lambda settings: True
    warm_up: Callable[[], object] = lambda: None  # Run before a worker takes its first job.
    on_the_clock: bool = True  # False for one that is only ever enqueued directly.
    threads: int = 0  # For one that waits on others' servers: how many a worker runs at once.


# A loop that each clock runs in a thread, until the event is set.
CLOCK_THREAD: Hook[[threading.Event], None] = Hook("tasks")


def task(queue: str, subject: str, **options: Any) -> Callable[[_Run], Task]:
    """Declare a task, named as its function."""
    return lambda run: Task(run.__name__, queue, run, subject, **options)


def all_tasks(features: Features) -> dict[str, Task]:
    return {each.name: each for each in features.collect("tasks", Task)}


class Tasks:
    """Runs any feature's task by its name."""

    def __init__(self, parts: Parts, features: Features) -> None:
        self.named = all_tasks(features)
        self._parts = parts

    def run(self, scheduled: ScheduledTask) -> None:
        kind = self.named[scheduled.name]
        with structlog.contextvars.bound_contextvars(
            **{kind.subject: scheduled.id}, task=kind.name
        ):
            self._parts.bind(kind.run)(scheduled)
