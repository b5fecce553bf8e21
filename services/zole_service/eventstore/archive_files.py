"""The file of an archived history: its export, gzipped, which `zole audit verify` reads as it is.

Each block of events is a gzip member of its own. Its stub in Redis lists the blocks'
digests under a MAC, so any page of a long history is found and authenticated without the rest.
"""

import gzip
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import orjson

from zole.codec import Json
from zole.instants import parse_instant
from zole.terms import Actor
from zole_service.eventstore.envelope import Commit, Content, EventFormat, Head, Record
from zole_service.eventstore.errors import ArchiveUnavailableError, TamperedError
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.settings import StoreSettings
from zole_service.whole_files import make_folder, written_whole
from zole_service.work import count_work

# Both are part of the stored format.
_PURPOSE = "archive-stub-1"
_BLOCK_EVENTS = 512


class Stub(NamedTuple):
    """What stays in Redis: where the history ends, and each block's length and digest."""

    format: EventFormat
    id: str
    head: Head
    blocks: list[tuple[int, str]]

    @property
    def file_name(self) -> str:
        """With the head: a history that ends otherwise after a restore must not overwrite it."""
        return f"{self.id[:2]}/{self.id}-{self.head.hash[:12]}.ndjson.gz"

    def pack(self, keyring: Keyring) -> bytes:
        return Mac(keyring, _PURPOSE).seal(self.id, orjson.dumps([tuple(self.head), self.blocks]))

    @classmethod
    def unpack(cls, format: EventFormat, id: str, packed: bytes, keyring: Keyring) -> "Stub":
        if (body := Mac(keyring, _PURPOSE).open(id, packed)) is None:
            raise TamperedError(
                format.kind, id, 1, "the record of its archive file fails authentication"
            )
        head, blocks = orjson.loads(body)
        return cls(format, id, Head(*head), blocks)


class ArchiveFiles:
    """Writes and reads the files in the archive folder."""

    def __init__(self, settings: StoreSettings) -> None:
        self.folder = settings.archive_dir or settings.data_dir / "archive"

    def path(self, stub: Stub) -> Path:
        return self.folder / stub.file_name

    def require(self, stub: Stub) -> None:
        try:
            self.path(stub).open("rb").close()
        except OSError as error:
            raise ArchiveUnavailableError(
                stub.format.kind, stub.id, stub.file_name, error.strerror
            ) from error

    def is_intact(self, stub: Stub) -> bool:
        try:
            with self.path(stub).open("rb") as file:
                return all(_digest(file.read(length)) == digest for length, digest in stub.blocks)
        except OSError:
            return False

    def write(self, format: EventFormat, id: str, head: Head, records: Iterable[Record]) -> Stub:
        stub = Stub(format, id, head, [])
        path = self.path(stub)
        lines = (orjson.dumps(record.line(unseal=True)) + b"\n" for record in records)
        make_folder(path.parent)
        with written_whole(path) as file:
            while text := b"".join(islice(lines, _BLOCK_EVENTS)):
                block = gzip.compress(text, mtime=0)
                file.write(block)
                stub.blocks.append((len(block), _digest(block)))
        return stub

    def commits(self, stub: Stub, until: int, after: int = 0) -> Iterator[Commit]:
        """An export does not mark commits, so each is a run of events of one sender and time."""
        if after >= until:
            return
        runs = groupby(self._lines(stub, after), lambda line: (line["at"], line["by"]))
        for (at, by), run in runs:
            lines = list(run)
            count_work(len(lines))
            head = Head(lines[-1]["seq"], lines[-1]["hash"], parse_instant(at))
            yield Commit(
                stub.format, stub.id, lines[0]["prev"], head, Actor(**by), [*map(_content, lines)]
            )
            if head.seq >= until:
                return
        raise TamperedError(
            stub.format.kind, stub.id, stub.head.seq + 1, "the history ends before this event"
        )

    def _lines(self, stub: Stub, after: int) -> Iterator[Json]:
        first = after // _BLOCK_EVENTS
        try:
            with self.path(stub).open("rb") as file:
                file.seek(sum(length for length, _ in stub.blocks[:first]))
                for number, (length, digest) in enumerate(stub.blocks[first:], start=first):
                    block, before = file.read(length), number * _BLOCK_EVENTS
                    if _digest(block) != digest:
                        finding = f"the archive file {stub.file_name} is damaged from here on"
                        raise TamperedError(stub.format.kind, stub.id, before + 1, finding)
                    lines = gzip.decompress(block).splitlines()
                    yield from map(orjson.loads, lines[max(0, after - before) :])
        except OSError as error:
            raise ArchiveUnavailableError(
                stub.format.kind, stub.id, stub.file_name, error.strerror
            ) from error


def _content(line: Json) -> Content:
    return Content(line["type"], line["v"], line["data"], line.get("opened"), line.get("signature"))


def _digest(block: bytes) -> str:
    return sha256(block).hexdigest()[:32]
