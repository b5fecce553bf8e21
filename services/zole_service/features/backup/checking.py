"""All that is checked before a restore changes anything."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from zole_service import secret_files
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.eventstore.keyring import KEYS_FILE, Keyring
from zole_service.feature_list import Features
from zole_service.features.backup.archive_copy import stub_in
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
    contents.made_at, contents.sha256, secrets = reader.manifest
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
    elif not set(backed_up.public_keys) <= set(present.public_keys):
        whose = "older keys than the backup"
    else:
        return
    raise StartupError(
        f"{present.path} holds {whose}, and a restore never overwrites keys. "
        "Restore into a new folder with --data-dir."
    )


def check_archive(settings: StoreSettings, reader: BackupReader, contents: Contents) -> None:
    """Without an archived table's file, the rebuild could not count its results."""
    files, keyring = ArchiveFiles(settings), _keyring_of(reader.manifest.secrets)
    missing, example = 0, None
    for piece in reader.pieces():
        stub = stub_in(piece, contents.sorter, keyring)
        if stub and stub.file_name not in contents.files and not files.path(stub).is_file():
            missing, example = missing + 1, stub.file_name
    if missing:
        raise StartupError(
            f"{files.folder} lacks {missing:,} of the archived tables' files, such as {example}. "
            "This backup does not hold them. Copy the archive folder there, name it with "
            "--archive-dir, or go on with --without-archive."
        )


def _keyring_of(secrets: Secrets) -> Keyring:
    with tempfile.TemporaryDirectory() as folder:
        try:
            secret_files.replace(Path(folder, KEYS_FILE), secrets.keys)
            return Keyring(Path(folder))
        except (StartupError, TypeError):
            raise BadBackupError("its keys are damaged, or of a later release") from None
