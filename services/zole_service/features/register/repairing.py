"""Comparing what is derived from the register's entries with them, and writing it again."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from zole_service.features.register import keys
from zole_service.features.register.derived import Derived
from zole_service.features.register.entries import DamagedRegisterError, Entry
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.merkle import Tile
from zole_service.features.register.register import Register
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts
from zole_service.retries import retry

_BATCH = 500

_lua = Scripts(__file__)


class Differences(NamedTuple):
    """The derived keys, and the fields of the marks, that are not as the entries say."""

    strings: list[str]
    marks: list[str]
    head: bool = False


class Rederivation:
    """One reading of the whole register, while play goes on. Each entry is given to `on_entry`."""

    def __init__(
        self, register: Register, client: Client, on_entry: Callable[[Entry], None] = lambda _: None
    ) -> None:
        self._register, self._store, self._client = register, register.store, client
        self._on_entry = on_entry
        self._derived = Derived(RegisterHead())
        self._sealed, self._is_head_right = b"", True

    def find_differences(self) -> Differences:
        self._read_on()
        stored = (key.decode() for key in self._client.scan_iter(f"{keys.PREFIX}*:*", 1000))
        fields = (field.decode() for field, _ in self._client.hscan_iter(keys.MARKS, count=1000))
        suspects = self._differing(
            {*stored, *self._derived.strings}, {*fields, *self._derived.marks}
        )

        def attempt() -> Differences | None:
            # What merely grew meanwhile is told from what is wrong at a moment with no append.
            self._read_on()
            wrong = self._differing(suspects.strings, suspects.marks)
            return wrong if self._store.load_unchecked()[0] == self._sealed else None

        return retry(attempt, "register")._replace(head=not self._is_head_right)

    def repair(self) -> None:
        """The entries themselves are never changed."""
        strings, marks, is_head_wrong = self.find_differences()
        for start in range(0, max(len(strings), len(marks)), _BATCH):
            self._write(strings[start : start + _BATCH], marks[start : start + _BATCH])
        if is_head_wrong:
            self._write([], [], with_head=True)
        if self._store.is_being_restored():
            self._register.declare_restore()
            self._client.hdel(keys.STATE, keys.RESTORED)

    def repair_restored(self) -> None:
        """A backup's keys were copied at different moments, so only its entries are believed."""
        self._client.hdel(keys.STATE, "head")
        self._client.hset(keys.STATE, keys.RESTORED, 1)
        self.repair()

    def _read_on(self) -> None:
        self._sealed, _, length = self._store.load_unchecked()
        head = self._store.open_head(self._sealed)
        for entry in self._store.entries(self._derived.size, max(length, head.size if head else 0)):
            self._derived.add(entry)
            self._on_entry(entry)
        self._is_head_right = head is not None and head.size == self._derived.size
        if head and self._is_head_right and head.edge != self._derived.head.edge:
            raise DamagedRegisterError("its entries do not give its root")

    def _differing(self, strings: Iterable[str], marks: Iterable[str]) -> Differences:
        # An archived bundle's leaves have left Redis with it.
        archived = {keys.tile_key(Tile(0, int(n))) for n in self._client.hkeys(keys.ARCHIVED)}
        return Differences(
            [
                key
                for key, stored in self._read(strings, "GET")
                if stored != self._string(key) and (stored or key not in archived)
            ],
            [f for f, stored in self._read(marks, "HGET", keys.MARKS) if stored != self._mark(f)],
        )

    def _read(self, names: Iterable[str], *command: str) -> Iterator[tuple[str, object]]:
        names = iter(names)
        while batch := list(islice(names, _BATCH)):
            pipeline = self._client.pipeline(transaction=False)
            for name in batch:
                pipeline.execute_command(*command, name)
            replies = pipeline.execute(raise_on_error=False)
            yield from ((name, reply or b"") for name, reply in zip(batch, replies, strict=True))

    def _write(self, strings: list[str], marks: list[str], *, with_head: bool = False) -> None:
        def attempt() -> bool | None:
            self._read_on()
            head = self._store.seal_head(self._derived.head) if with_head else self._sealed
            fields = chain.from_iterable((field, self._mark(field)) for field in marks)
            arguments = self._sealed, head, *map(self._string, strings), *fields
            return (
                bool(
                    _lua.run(self._client, "repair", (keys.STATE, keys.MARKS, *strings), *arguments)
                )
                or None
            )

        retry(attempt, "register")

    def _string(self, key: str) -> bytes:
        return bytes(self._derived.strings.get(key, b""))

    def _mark(self, field: str) -> bytes:
        return self._derived.marks.get(field, b"")
