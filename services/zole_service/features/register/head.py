"""Where the register ends, and the breaks that it has declared."""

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


class RegisterHead(NamedTuple):
    """`caught_up` are the sources all of whose older events have been entered."""

    size: int = 0
    edge: str = ""  # The frontier's hashes, in hex.
    booked_at: Instant = 0
    salt: str = ""  # Of the last entry.
    breaks: tuple[Break, ...] = ()
    caught_up: tuple[str, ...] = ()

    def frontier(self) -> Frontier:
        return Frontier(self.size, split_hashes(bytes.fromhex(self.edge)))

    @property
    def root(self) -> bytes:
        return self.frontier().root

    def cursor_at(self, index: int) -> int:
        return index + next((b.cursor_offset for b in self.breaks[::-1] if b.kept <= index), 0)

    def pack(self) -> bytes:
        return orjson.dumps(tuple(self), default=tuple)

    @classmethod
    def unpack(cls, packed: bytes) -> "RegisterHead":
        size, edge, at, salt, breaks, caught_up = orjson.loads(packed)
        return cls(size, edge, at, salt, tuple(Break(*each) for each in breaks), tuple(caught_up))
