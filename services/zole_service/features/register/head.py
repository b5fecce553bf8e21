"""Where the register ends, and the breaks and the logs that it has declared."""

from typing import NamedTuple

import orjson

from zole.instants import Instant
from zole_service.features.register.merkle import Frontier, split_hashes

# A feed's cursor is an entry's index, plus a multiple of this that tells which break it follows.
CURSOR_STEP = 10**10


class Break(NamedTuple):
    """The entry at `declared_in` says that only the first `kept` entries are as they were."""

    declared_in: int
    booked_at: Instant
    reason: str
    kept: int
    cursor_offset: int


class Log(NamedTuple):
    """A transparency log that the entry at `declared_in` started. `key` is its `register_key`.

    Its first `kept` entries are those of the log before it.
    """

    declared_in: int
    key: str
    kept: int


class RegisterHead(NamedTuple):
    """`caught_up` are the sources all of whose older events have been entered.

    `logs` are those after the first, which no entry declares.
    """

    size: int = 0
    edge: str = ""  # The frontier's hashes, in hex.
    booked_at: Instant = 0
    salt: str = ""  # Of the last entry.
    breaks: tuple[Break, ...] = ()
    caught_up: tuple[str, ...] = ()
    logs: tuple[Log, ...] = ()

    def frontier(self) -> Frontier:
        return Frontier(self.size, split_hashes(bytes.fromhex(self.edge)))

    @property
    def root(self) -> bytes:
        return self.frontier().root

    def cursor_at(self, index: int) -> int:
        return index + next((b.cursor_offset for b in self.breaks[::-1] if b.kept <= index), 0)

    def pack(self) -> bytes:
        """Without logs it is as in format 2, whose stores are read before they are migrated."""
        return orjson.dumps(tuple(self) if self.logs else self[:-1], default=tuple)

    @classmethod
    def unpack(cls, packed: bytes) -> "RegisterHead":
        head = cls(*orjson.loads(packed))
        return head._replace(
            breaks=tuple(Break(*each) for each in head.breaks),
            caught_up=tuple(head.caught_up),
            logs=tuple(Log(*each) for each in head.logs),
        )
