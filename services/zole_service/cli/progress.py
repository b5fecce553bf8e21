"""Signs of life from a long run, on standard error so that they never mix with its results."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

_T = TypeVar("_T")


class Progress:
    """A terminal gets one line that is rewritten; a log gets a new one every ten seconds."""

    def __init__(self, unit: str) -> None:
        self.done = 0
        self._unit = unit
        self._terminal = sys.stderr.isatty()
        self._interval = 0.5 if self._terminal else 10.0
        self._next = time.monotonic() + self._interval
        self._showing = False

    def advance(self, count: int = 1) -> None:
        self.done += count
        if (now := time.monotonic()) >= self._next:
            self.clear()
            click.echo(f"{self.done:,} {self._unit} so far", err=True, nl=not self._terminal)
            self._next, self._showing = now + self._interval, self._terminal

    def counting(self, items: Iterable[_T]) -> Iterator[_T]:
        try:
            for item in items:
                self.advance()
                yield item
        finally:
            self.clear()

    def clear(self) -> None:
        if self._showing:
            click.echo("\r\033[K", err=True, nl=False)
            self._showing = False

    def say(self, text: str) -> None:
        self.clear()
        click.echo(text)
