"""All that is checked before a restore changes anything."""

import tempfile
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import Path

from zole_service import secret_files
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.eventstore.keyring import KEYS_FILE, Keyring, PublicKey
from zole_service.feature_list import Features
from zole_service.features.backup.archive_copy import NeededFile, files_needed_by
from zole_service.features.backup.contents import Contents
from zole_service.features.backup.file import BackupReader, BadBackupError, Secrets
from zole_service.problems import StartupError
from zole_service.settings import StoreSettings


def check_file(
    reader: BackupReader, features: Features, progress: Callable[[], object] = lambda: None
) -> Contents:
    """Read it to its end. Raises `BadBackupError`."""
    contents = Contents(features)
    for _ in contents.counting(reader.parts(), progress):
        pass
    header, contents.sha256, secrets = reader.manifest
    contents.made_at = header.made_at
    contents.operator_token = secrets.operator_token is not None
    _keyring_of(secrets)
    return contents


def check_data_folder(settings: StoreSettings, secrets: Secrets) -> None:
    """Keys that are there already are kept, so they must be the backup's or a later rotation."""
    if not (settings.data_dir / KEYS_FILE).exists():
        return
    present, backed_up = Keyring(settings.data_dir), _keyring_of(secrets)
    if present.fingerprint != backed_up.fingerprint:
        whose = "another service's keys"
    elif not _public_keys(backed_up) <= _public_keys(present):
        whose = "older keys than the backup"
    else:
        return
    raise StartupError(
        f"{present.path} holds {whose}, and a restore never overwrites keys. "
        "Restore into a new folder with --data-dir."
    )


def files_lacking(reader: BackupReader, contents: Contents) -> list[NeededFile]:
    """The archive files that the backup's keys refer to, and of which it has no sound copy."""
    keyring = _keyring_of(reader.manifest.secrets)
    needed = {
        file.name: file
        for piece in reader.pieces()
        for file in files_needed_by(piece, contents.sorter, keyring)
    }
    if needed and contents.files:
        with tempfile.TemporaryDirectory() as folder:
            trial = ArchiveFiles(StoreSettings(archive_dir=Path(folder)))
            for name, chunks in groupby(reader.chunks(), lambda chunk: chunk.name):
                if name in needed:
                    (path := trial.folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with path.open("wb") as file:
                        file.writelines(chunk.data for chunk in chunks)
                    if needed[name].is_intact_in(trial):
                        del needed[name]
                    path.unlink()
    return list(needed.values())


def check_archive(settings: StoreSettings, lacking: Iterable[NeededFile]) -> None:
    """Without its files, a rebuild could neither count old results nor open the register."""
    files = ArchiveFiles(settings)
    if missing := [file.name for file in lacking if not file.is_intact_in(files)]:
        raise StartupError(
            f"{files.folder} lacks {len(missing):,} of the archive's files, or they are damaged, "
            f"such as {missing[0]}. This backup has no sound copy of them. Copy the archive folder "
            "there, name it with --archive-dir, or go on with --without-archive."
        )


def _public_keys(keyring: Keyring) -> set[PublicKey]:
    return {*keyring.public_keys, *keyring.register_public_keys}


def _keyring_of(secrets: Secrets) -> Keyring:
    with tempfile.TemporaryDirectory() as folder:
        try:
            secret_files.replace(Path(folder, KEYS_FILE), secrets.keys)
            return Keyring(Path(folder))
        except (StartupError, TypeError):
            raise BadBackupError("its keys are damaged, or of a later release") from None
