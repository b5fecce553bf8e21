"""All that follows from a run of entries: the head, tiles, marks and the players' indexes."""

from collections import defaultdict
from typing import NamedTuple

from zole_service.features.register import keys
from zole_service.features.register.entries import (
    BREAK,
    DamagedRegisterError,
    Entry,
    booked_at,
    chips_moved,
    leaf_of,
    origin_of,
)
from zole_service.features.register.head import Break, Log, RegisterHead
from zole_service.features.register.merkle import TILE_WIDTH, Tile, leaf_hash

INDEX_BYTES = 5


class Mark(NamedTuple):
    """A history's last event that has been entered, and the index of its entry."""

    seq: int
    entry: int

    def pack(self) -> bytes:
        return b"%d %d" % self

    @classmethod
    def unpack(cls, packed: bytes) -> "Mark":
        seq, _, entry = packed.partition(b" ")
        if not (seq.isdigit() and entry.isdigit()):
            raise DamagedRegisterError("its record of how far a history is entered is forged")
        return cls(int(seq), int(entry))


class Derived:
    """What the entries given to `add` change, after `start`. `strings` are appended, by key."""

    def __init__(self, start: RegisterHead) -> None:
        self.strings: dict[str, bytearray] = defaultdict(bytearray)
        self.marks: dict[str, bytes] = {}
        self._head, self._frontier = start, start.frontier()
        self._last: Entry | None = None

    @property
    def size(self) -> int:
        return self._frontier.size

    @property
    def head(self) -> RegisterHead:
        if self._last is None:
            return self._head
        edge, at = b"".join(self._frontier.hashes).hex(), booked_at(self._last)
        return self._head._replace(size=self.size, edge=edge, booked_at=at, salt=self._last["salt"])

    def add(self, entry: Entry) -> None:
        index, leaf, self._last = self.size, leaf_of(entry), entry
        for tile, hash in (
            (Tile(0, index // TILE_WIDTH), leaf),
            *self._frontier.push(leaf_hash(leaf)),
        ):
            self.strings[keys.tile_key(tile)] += hash
        for player in dict(chips_moved(entry)):
            self.strings[keys.player_key(player)] += index.to_bytes(INDEX_BYTES)
        if origin := origin_of(entry):
            self.marks[keys.mark_field(origin.history)] = Mark(origin.seq, index).pack()
        elif entry["type"] == BREAK:
            declared = Break(
                index, booked_at(entry), entry["reason"], entry["kept"], entry["cursor_offset"]
            )
            # What was lost must be found again in the histories.
            self._head = self._head._replace(breaks=(*self._head.breaks, declared), caught_up=())
        if "register_key" in entry:
            started = Log(index, entry["register_key"], entry["kept"])
            self._head = self._head._replace(logs=(*self._head.logs, started))
