"""The archive folder's files, on their way into a backup and out of it."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from zole_service.eventstore.archive_files import ArchiveFiles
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
