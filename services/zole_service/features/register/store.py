"""The register in Redis: reading its head, entries and tiles, and appending to it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole_service.eventstore.envelope import History
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.register import keys
from zole_service.features.register.archive_files import BundleFiles
from zole_service.features.register.derived import INDEX_BYTES, Derived, Mark
from zole_service.features.register.entries import DamagedRegisterError, Entry, leaf_of
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.merkle import (
    HASH_BYTES,
    TILE_WIDTH,
    Tile,
    Tree,
    leaf_hash,
    split_hashes,
)
from zole_service.features.register.packing import Packer
from zole_service.redis.protocol import Client, StreamEntry
from zole_service.redis.scripts import Scripts
from zole_service.store_format import FORMAT, stored_format
from zole_service.work import count_work

_LINES_A_READ = 128

_lua = Scripts(__file__)


class Stored(NamedTuple):
    """The head, as it is and as it is stored. Nothing more may be booked before `closed`."""

    head: RegisterHead
    sealed: bytes
    closed: Instant


class RegisterStore:
    def __init__(
        self, client: Client, keyring: Keyring, packer: Packer, files: BundleFiles
    ) -> None:
        self._client, self._packer = client, packer
        self._mac = Mac(keyring, "register-head-1")
        self._read_file = lru_cache(4)(files.read)

    def load(self) -> Stored:
        sealed, closed, length = self.load_unchecked()
        head = self.open_head(sealed)
        if head is None or head.size < length:
            raise DamagedRegisterError("the record of where it ends is forged, old or missing")
        return Stored(head, sealed, closed)

    def load_unchecked(self) -> tuple[bytes, Instant, int]:
        """The sealed head, the time `closed`, and the length that the last entry's id gives.

        It waits for replicas, so that nothing is signed or shown that a failover could lose.
        """
        sealed, closed, last_id = _lua.run(
            self._client, "read_head", (keys.STATE, keys.ENTRIES), replicated=True
        )
        return sealed, int(closed), int(last_id.partition(b"-")[0])

    def is_being_restored(self) -> bool:
        """Whether it came from a backup, and its break has still to be declared."""
        return bool(self._client.hget(keys.STATE, keys.RESTORED))

    def is_migrated(self) -> bool:
        return stored_format(self._client) == FORMAT

    def open_head(self, sealed: bytes) -> RegisterHead | None:
        if not sealed:
            return RegisterHead()
        packed = self._mac.open("", sealed)
        return None if packed is None else RegisterHead.unpack(packed)

    def seal_head(self, head: RegisterHead) -> bytes:
        return self._mac.seal("", head.pack())

    def append(self, after: Stored, drafts: Sequence[Json], now: Instant) -> RegisterHead | None:
        """Book these. None if the register no longer ends as `after` says."""
        at, derived = max(now, after.head.booked_at, after.closed), Derived(after.head)
        booked, rows = format_instant(at), []
        for draft in drafts:
            entry = draft | {"index": derived.size, "booked_at": booked}
            salt, body = self._packer.pack(entry)
            derived.add(entry | {"salt": salt.hex()})
            rows += [salt, body]
        head = derived.head
        is_stored = _lua.run(
            self._client,
            "append",
            (keys.STATE, keys.ENTRIES, keys.MARKS, *derived.strings),
            *(after.sealed, self.seal_head(head), at, after.head.size),
            *(len(drafts), len(derived.marks), *rows, *chain(*derived.marks.items())),
            *map(bytes, derived.strings.values()),
        )
        return head if is_stored else None

    def close_books(self, until: Instant) -> None:
        _lua.run(self._client, "close_books", [keys.STATE], until)

    def marks(self, histories: Collection[History]) -> dict[History, Mark]:
        """Of those that have an entry."""
        if not histories:
            return {}
        found = self._client.hmget(keys.MARKS, [keys.mark_field(each) for each in histories])
        return {
            each: Mark.unpack(mark) for each, mark in zip(histories, found, strict=True) if mark
        }

    def all_marks(self) -> Iterator[tuple[History, Mark]]:
        for field, mark in self._client.hscan_iter(keys.MARKS, count=1000):
            kind, _, id = field.decode(errors="replace").partition(":")
            with suppress(DamagedRegisterError):
                yield History(kind, id), Mark.unpack(mark)

    def entries(self, start: int, stop: int) -> Iterator[Entry]:
        """From Redis or the archive, in constant memory. `stop` is at most the head's size."""
        while start < stop:
            end = min(stop, start - start % TILE_WIDTH + TILE_WIDTH)
            found = self._client.xrange(keys.ENTRIES, f"{start + 1}-0", f"{end}-0")
            yield from self._unpack(start, end, found)
            start = end

    def entry(self, index: int) -> Entry:
        return next(self.entries(index, index + 1))

    def entries_of(self, player: str, start: int, stop: int) -> Iterator[Entry]:
        key = keys.player_key(player)
        while start < stop:
            packed = _lua.run(self._client, "find_lines", [key], INDEX_BYTES, start, _LINES_A_READ)
            cuts = range(0, len(packed), INDEX_BYTES)
            listed = (int.from_bytes(packed[cut : cut + INDEX_BYTES]) for cut in cuts)
            indexes = sorted({index for index in listed if start <= index < stop})
            pipeline = self._client.pipeline(transaction=False)
            for index in indexes:
                pipeline.xrange(keys.ENTRIES, f"{index + 1}-0", f"{index + 1}-0")
            for index, found in zip(indexes, pipeline.execute(), strict=True):
                yield from self._unpack(index, index + 1, found)
            start = indexes[-1] + 1 if len(indexes) == _LINES_A_READ else stop

    def leaves(self, tile: Tile) -> list[bytes]:
        """Of a tile of level 0."""
        if stored := self._client.get(keys.tile_key(tile)):
            return split_hashes(_whole(tile, stored))
        start = tile.number * TILE_WIDTH
        return [leaf_of(entry) for entry in self.entries(start, start + tile.width)]

    def tile(self, tile: Tile) -> bytes:
        if tile.level == 0:
            return b"".join(map(leaf_hash, self.leaves(tile)))
        return _whole(tile, self._client.get(keys.tile_key(tile)) or b"")

    def tree(self, size: int) -> Tree:
        return Tree(size, self.tile)

    def _unpack(self, start: int, stop: int, found: list[StreamEntry]) -> Iterator[Entry]:
        """The entries of part of one bundle. If Redis lacks any, the archive may have them."""
        number, first = divmod(start, TILE_WIDTH)
        entries: Iterable[Entry | None]
        if len(found) < stop - start and (name := self._client.hget(keys.ARCHIVED, str(number))):
            entries = self._read_file(number, name.decode())[first:]
        else:
            entries = (self._packer.unpack(f.get(b"h", b""), f.get(b"b", b"")) for _, f in found)
        for index, entry in zip(range(start, stop), chain(entries, [None]), strict=False):
            if entry is None or entry["index"] != index:
                raise DamagedRegisterError(f"entry {index} is missing or forged")
            count_work(1)
            yield entry


def _whole(tile: Tile, stored: bytes) -> bytes:
    if len(stored) < tile.width * HASH_BYTES:
        raise DamagedRegisterError(f"tile {tile.path} is cut short")
    return stored[: tile.width * HASH_BYTES]
