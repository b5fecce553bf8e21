"""Starts programs in order, keeps them running, and stops them all."""

import time
from collections.abc import Callable, Iterable

import structlog

from zole_service.problems import StartupError
from zole_service.processes.backoff import Backoff
from zole_service.processes.child import Child
from zole_service.processes.process_group import ProcessGroup
from zole_service.processes.signals import Signals

__all__ = ["Child", "supervise"]

_PROBE_SECONDS = 0.02

log = structlog.get_logger()


def supervise(children: Iterable[Child], *, on_ready: Callable[[], None] = lambda: None) -> None:
    """Run `children` until SIGINT, SIGTERM or SIGHUP. Call it from the main thread.

    `on_ready` is called once, when all have started and passed their probes. Whether this returns
    or raises, no process is left.
    """
    started: list[_Supervised] = []
    with Signals() as signals:
        try:
            for child in children:
                if signals.stop_requested:
                    return
                started.append(_Supervised(child))
                _await_ready(started[-1], started[:-1], signals)
            if not signals.stop_requested:
                on_ready()
            while not signals.stop_requested:
                signals.wait(_revive(started))
        finally:
            try:
                _stop([each for each in started if not each.child.stop_last], signals)
            finally:
                _stop([each for each in started if each.child.stop_last], signals)


class _Supervised:
    """One child through all of its lives."""

    def __init__(self, child: Child) -> None:
        self.child = child
        self._backoff = Backoff()
        self._started_at = self._restart_at = time.monotonic()
        try:
            self.group: ProcessGroup | None = ProcessGroup(child)
        except OSError as error:
            raise StartupError(
                f"Cannot start {child.name}: {error}. Check that {child.argv[0]} can be run."
            ) from error

    def ending(self) -> str | None:
        return self.group.ending() if self.group else "is waiting to restart"

    def revive(self) -> float | None:
        """Restart the child if it is dead and due. Gives the seconds until it is due, if not."""
        if self.group and (ending := self.group.ending()):
            self.kill()
            self._schedule_restart(ending)
        if self.group is None and time.monotonic() >= self._restart_at:
            self._started_at = time.monotonic()
            try:
                self.group = ProcessGroup(self.child)
            except OSError as error:
                self._schedule_restart(f"could not be started: {error}")
        return None if self.group else self._restart_at - time.monotonic()

    def kill(self) -> None:
        if self.group:
            self.group.kill()
            self.group = None

    def _schedule_restart(self, ending: str) -> None:
        now = time.monotonic()
        delay = self._backoff.after_death(now - self._started_at)
        self._restart_at = now + delay
        why = {"detail": self.child.diagnose()} if self.child.diagnose else {}
        log.warning("restarting", child=self.child.name, cause=ending, after_seconds=delay, **why)


def _revive(started: list[_Supervised]) -> float | None:
    waits = [each.revive() for each in started]
    return min((wait for wait in waits if wait is not None), default=None)


def _await_ready(newest: _Supervised, earlier: list[_Supervised], signals: Signals) -> None:
    child = newest.child
    while child.ready and not signals.stop_requested:
        if ending := newest.ending():
            advice = child.diagnose() if child.diagnose else "Its own output above says why."
            raise StartupError(f"{child.name} {ending} before it was ready. {advice}")
        if child.ready():
            return
        _revive(earlier)
        signals.wait(_PROBE_SECONDS)


def _stop(running: list[_Supervised], signals: Signals) -> None:
    asked_at = time.monotonic()
    for each in running:
        if each.group:
            each.group.terminate()
    while True:
        for each in running:
            overdue = time.monotonic() >= asked_at + each.child.grace_seconds
            if each.ending() or overdue or signals.impatient:
                each.kill()
        graces = [each.child.grace_seconds for each in running if each.group]
        if not graces:
            return
        signals.wait(asked_at + min(graces) - time.monotonic())
