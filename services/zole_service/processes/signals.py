"""Signals as something to wait for, so that an idle supervisor never wakes."""

import os
import select
import signal
from types import FrameType
from typing import Any, Self


class Signals:
    def __init__(self) -> None:
        self.stop_requested = False
        self.impatient = False
        self._previous_handlers: dict[signal.Signals, Any] = {}

    def __enter__(self) -> Self:
        self._reader, self._writer = os.pipe()
        os.set_blocking(self._writer, False)
        self._previous_wakeup = signal.set_wakeup_fd(self._writer, warn_on_full_buffer=False)
        numbers = [signal.SIGCHLD, signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Ignored means run under nohup.
            numbers.append(signal.SIGHUP)
        for number in numbers:
            self._previous_handlers[number] = signal.signal(number, self._note)
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._previous_handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(self._previous_wakeup)
        os.close(self._reader)
        os.close(self._writer)

    def wait(self, seconds: float | None) -> None:
        """Sleep until a signal comes or the time is up. One that came just before counts too."""
        timeout = None if seconds is None else max(seconds, 0)
        if select.select([self._reader], [], [], timeout)[0]:
            os.read(self._reader, 4096)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if number == signal.SIGCHLD:
            return
        if number == signal.SIGINT and self.stop_requested:
            self.impatient = True
        self.stop_requested = True
