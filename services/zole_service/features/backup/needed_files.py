"""The archive files that a store's keys refer to: of old tables, and of the register's entries."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from zole_service.eventstore.archive_files import ArchiveFiles, Stub
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.keyring import Keyring
from zole_service.features.backup.stages import KeySorter
from zole_service.features.register import keys as register_keys
from zole_service.features.register.archive_files import BundleFiles, bundle_file_name
from zole_service.features.register.packing import Packer
from zole_service.redis.copying import Piece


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
