"""Upcasters: the steps by which an event that was stored in an old version is read as the latest.

See docs/contributors/changing-an-event-or-a-rule.md.
"""

from collections.abc import Callable
from typing import NamedTuple

from zole.records import Json


class Upcaster(NamedTuple):
    """Turns the public data of one version of an event into that of the next version.

    `up` returns new data, and leaves its argument as it is. `down` is its reverse. With one, an
    event that the old version can hold is still written in it, so older releases can read it.
    """

    type: str
    from_version: int
    up: Callable[[Json], Json]
    down: Callable[[Json], Json] | None = None


TABLE_UPCASTERS: list[Upcaster] = []
