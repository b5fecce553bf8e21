"""Optimistic retries: try a write again when someone else's got in first."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from zole_service.problems import busy

_T = TypeVar("_T")
_ATTEMPTS = 50


def retry(attempt: Callable[[], _T | None], what: str) -> _T:
    """The result of the first attempt that is not None. If none is, a 503 `{what}_busy`."""
    for tried in range(_ATTEMPTS):
        if (result := attempt()) is not None:
            return result
        if tried:
            time.sleep(random.uniform(0, 0.002 * tried))
    raise busy(f"{what}_busy", f"The {what.replace('_', ' ')} is very busy.")
