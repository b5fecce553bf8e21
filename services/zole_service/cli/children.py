"""The processes that `zole serve` and `zole worker` keep running."""

import sys
from typing import Any

from zole_service.app import FEATURES, Settings
from zole_service.cli.options import as_environment
from zole_service.jobs.queues import WORKER_GROUPS, idle_queues
from zole_service.processes.child import Child


def zole_child(settings: Settings, name: str, *arguments: str, **options: Any) -> Child:
    # -P keeps the current folder off the module path, where a stray file could shadow a module.
    argv = [sys.executable, "-P", "-m", "zole_service", *arguments]
    return Child(name, argv, as_environment(settings), **options)


def worker_children(settings: Settings) -> list[Child]:
    idle = idle_queues(FEATURES, settings)
    groups = [group for group in WORKER_GROUPS if not idle.issuperset(group)]
    return [
        zole_child(settings, f"{group[0]} worker", "worker", *(f"--queue={q}" for q in group))
        for group in groups
    ]
