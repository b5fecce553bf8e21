"""The order in which keys are copied, which is what makes a backup taken during play hold together.

Keys that are named nowhere here go first. They can then be behind the histories, which a rebuild
puts right, but never ahead of them. The operator log and the players go last, so that every
intervention and every player in a copied history is in the backup too.
"""

from collections.abc import Iterator
from enum import IntEnum

from zole_service.redis import layout
from zole_service.redis.connection import Client

ALL_KEYS = "zole:*"
_LAST = (b"zole:{operators}:", b"zole:player:", b"zole:login:")


class Stage(IntEnum):
    OTHERS = 1
    HISTORIES = 2
    PEOPLE = 3


def table_of(key: bytes) -> str | None:
    """The table whose history this key is, if it is one."""
    table = key[-20:].decode("latin-1")
    return table if layout.is_id(table) and key == layout.stream(table).encode() else None


def stage_of(key: bytes) -> Stage:
    if key.startswith(_LAST):
        return Stage.PEOPLE
    return Stage.HISTORIES if table_of(key) else Stage.OTHERS


def keys_in_order(client: Client) -> Iterator[bytes]:
    """All but the store's stamp, which a restore writes itself when it has finished."""
    for stage in Stage:
        for key in client.scan_iter(match=ALL_KEYS, count=1000):
            if stage_of(key) is stage and key != layout.STORE.encode():
                yield key
