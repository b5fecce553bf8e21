"""Counting the work that a request does, so that the API can pace it. Elsewhere it does nothing."""

from collections.abc import Callable
from contextvars import ContextVar

METER: ContextVar[Callable[[int], None] | None] = ContextVar("meter", default=None)


def count_work(events: int) -> None:
    """Call it in any long loop, with what a step costs in events read. It may pause, or raise."""
    if (meter := METER.get()) is not None:
        meter(events)
