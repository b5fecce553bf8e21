"""Upcasters: the steps by which an event that was stored in an old version is read as the latest.

See docs/contributors/changing-an-event-or-a-rule.md.
"""

from collections.abc import Callable
from typing import NamedTuple

from zole.records import Json


class Upcaster(NamedTuple):
    """Turns the public data of one version of an event into that of the next version.

    `up` returns new data, and leaves its argument as it is. It raises ValueError for data that the
    old version cannot have held.
    """

    type: str
    from_version: int
    up: Callable[[Json], Json]


def with_fields(old: Json, added: Json) -> Json:
    """The data with the fields that the next version added. It must have none of them already."""
    if not old.keys().isdisjoint(added):
        raise ValueError("it has fields that its version does not")
    return old | added


# The options that version 2 of `table_created` added, as every earlier table plays them.
_ADDED_OPTIONS = {
    "mazais_overcall": False,
    "mazais_loss": 7,
    "sitting_out": "third",
    "buy_in": None,
}


def _with_added_options(created: Json) -> Json:
    return created | {"rules": with_fields(created["rules"], _ADDED_OPTIONS)}


TABLE_UPCASTERS: list[Upcaster] = [
    Upcaster("table_created", 1, _with_added_options),
]
