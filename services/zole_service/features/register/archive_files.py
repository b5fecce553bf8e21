"""The files of old entries: one gzipped NDJSON file for each full bundle of 256."""

import gzip
import zlib
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import orjson

from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.eventstore.envelope import canonical
from zole_service.features.register.entries import DamagedRegisterError, Entry, leaf_of
from zole_service.features.register.packing import Packer
from zole_service.problems import ProblemError
from zole_service.whole_files import make_folder, written_whole


def bundle_name(entries: Sequence[Entry]) -> str:
    return sha256(b"".join(map(leaf_of, entries))).hexdigest()[:16]


def bundle_file_name(number: int, name: str) -> str:
    """Its path within the archive folder."""
    return f"register/{number // 1000}/{number}-{name}.ndjson.gz"


class BundleFiles:
    """`name` is a digest of the bundle: one that differs after a break must not overwrite it."""

    def __init__(self, files: ArchiveFiles, packer: Packer) -> None:
        self._folder, self._packer = files.folder, packer

    def path(self, number: int, name: str) -> Path:
        return self._folder / bundle_file_name(number, name)

    def is_intact(self, number: int, name: str) -> bool:
        try:
            return bundle_name(self.read(number, name)) == name
        except ProblemError:
            return False

    def write(self, number: int, name: str, entries: Sequence[Entry]) -> None:
        path = self.path(number, name)
        make_folder(path.parent)
        with written_whole(path) as file:
            file.write(gzip.compress(b"".join(canonical(e) + b"\n" for e in entries), mtime=0))

    def read(self, number: int, name: str) -> list[Entry]:
        path = self.path(number, name)
        try:
            entries = [
                orjson.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()
            ]
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
            entries = []
        except OSError as error:
            detail = (
                f"Old entries of the register are archived, and their file {path.name} cannot be "
                f"read: {error.strerror}. The operator must put it back in the archive folder."
            )
            raise ProblemError(503, "archive_unavailable", detail) from error
        if not entries or not all(map(self._packer.is_genuine, entries)):
            raise DamagedRegisterError(f"its archive file {path.name} is not as it was written")
        return entries
