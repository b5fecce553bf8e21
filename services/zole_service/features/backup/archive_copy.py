"""The archive's files: which a store's keys refer to, and copying them into a backup and out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from zole_service.eventstore.archive_files import ArchiveFiles, Stub
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.keyring import Keyring
from zole_service.features.backup.stages import KeySorter
from zole_service.features.register import keys as register_keys
from zole_service.features.register.archive_files import BundleFiles, bundle_file_name
from zole_service.features.register.packing import Packer
from zole_service.redis.copying import Piece
from zole_service.whole_files import make_folder, written_whole

_CHUNK_BYTES = 64 * 1024


class Chunk(NamedTuple):
    """Some of one file. `name` is its path within the archive folder."""

    name: str
    data: bytes


def is_archive_name(name: str) -> bool:
    """It stays inside the folder, and is no lock or draft."""
    return "\0" not in name and all(part and part[0] != "." for part in name.split("/"))


def read_chunks(files: ArchiveFiles, needed: Iterable[str]) -> Iterator[Chunk]:
    """Every file in the folder. Those that are `needed` are found behind linked folders too."""
    listed = (path.relative_to(files.folder).as_posix() for path in files.folder.rglob("*"))
    for name in sorted({*listed, *needed}):
        if is_archive_name(name) and (path := files.folder / name).is_file():
            with path.open("rb") as file:
                yield from (
                    Chunk(name, data) for data in iter(partial(file.read, _CHUNK_BYTES), b"")
                )


def write_file(folder: Path, name: str, chunks: Iterable[Chunk]) -> None:
    path = folder / PurePosixPath(name)
    make_folder(path.parent)
    with written_whole(path) as file:
        file.writelines(chunk.data for chunk in chunks)


class NeededFile(NamedTuple):
    """`name` is its path within an archive folder, and `is_intact_in` checks it in one."""

    name: str
    is_intact_in: Callable[[ArchiveFiles], bool]


def files_needed_by(piece: Piece, sorter: KeySorter, keyring: Keyring) -> Iterator[NeededFile]:
    """A forged record of an archived history names no file. The rebuild reports it."""
    if piece.kind == "string" and (history := sorter.history(piece.key)):
        with suppress(TamperedError):
            stub = Stub.unpack(*history, piece.rows[0][0], keyring)
            yield NeededFile(stub.file_name, lambda files: files.is_intact(stub))
    elif piece.key == register_keys.ARCHIVED.encode():
        for number, digest in piece.rows:
            bundle = int(number), digest.decode()
            yield NeededFile(bundle_file_name(*bundle), partial(_has_bundle, keyring, *bundle))


def _has_bundle(keyring: Keyring, number: int, name: str, files: ArchiveFiles) -> bool:
    return BundleFiles(files, Packer(keyring)).is_intact(number, name)
