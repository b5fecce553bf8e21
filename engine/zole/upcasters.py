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


# The options that version 2 of `table_created` added, as every earlier table plays them.
ADDED_OPTIONS = {
    "mazais_overcall": False,
    "mazais_loss": 7,
    "sitting_out": "third",
    "buy_in": None,
}


def _with_added_options(created: Json) -> Json:
    return created | {"rules": created["rules"] | ADDED_OPTIONS}


def _without_added_options(created: Json) -> Json:
    rules = {name: value for name, value in created["rules"].items() if name not in ADDED_OPTIONS}
    return created | {"rules": rules}


TABLE_UPCASTERS: list[Upcaster] = [
    Upcaster("table_created", 1, _with_added_options, _without_added_options),
]
