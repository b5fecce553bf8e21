"""`zole restore`"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

import click

from zole_service.app import FEATURES
from zole_service.cli.options import with_store_settings
from zole_service.cli.progress import Progress
from zole_service.cli.stores import store_alone
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.features.backup.checking import (
    check_archive,
    check_data_folder,
    check_file,
    files_lacking,
)
from zole_service.features.backup.file import BackupReader
from zole_service.features.backup.restoring import restore
from zole_service.service import Service
from zole_service.text.printable import printable


@click.command("restore")
@click.argument("file", type=click.File("rb"))
@click.option("--check", is_flag=True, help="Only check that the file is whole. Needs no Redis.")
@click.option("--without-archive", is_flag=True, help="Go on although archive files are missing.")
@click.option("--json", "as_json", is_flag=True, help="Report in JSON.")
@with_store_settings
def command(
    settings: Any, file: IO[bytes], check: bool, without_archive: bool, as_json: bool
) -> None:
    """Restore a backup into an empty store, before the service is started on it.

    Deals that were in hand are voided and dealt again from new seeds. With no --redis-url it fills
    the private Redis of --data-dir. If it is interrupted, run it again. The exit status is 3 if it
    finished but some history could not be read.
    """
    progress = Progress("steps")
    try:
        with _rereadable(file) as source:
            reader = BackupReader(source)
            contents = check_file(reader, FEATURES, progress.advance)
            lacking = files_lacking(reader, contents)
            contents.lacking = [each.name for each in lacking]
            if not check:
                check_data_folder(settings, reader.manifest.secrets)
                if not without_archive:
                    check_archive(settings, lacking)
                # The backup's damaged copy of a file must not replace the one in the folder.
                folder = ArchiveFiles(settings).folder
                kept = {name for name in contents.lacking if (folder / name).exists()}
                with store_alone(settings):
                    restored = restore(
                        settings,
                        reader,
                        lambda: closing(Service(settings, for_command=True)),
                        progress.advance,
                        archive_files=contents.files - kept,
                    )
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"Cannot restore: {place}{error.strerror}.") from error
    finally:
        progress.clear()

    if check:
        told = printable(f"The backup of {contents.made_at} is whole. {contents}")
        if lacking:
            told += f"\nA restore also needs archive files that it lacks: {len(lacking):,}."
        click.echo(json.dumps(contents.as_json()) if as_json else told)
        return
    lines = [
        f"Restored the backup of {contents.made_at}. {contents}",
        f"Unfinished tables, now with new seeds: {restored.counts['renewed_tables']:,}.",
        *(f"Cannot read {name}: {finding}" for name, finding in restored.damaged.items()),
        "The register stays shut, and the service not ready, until that is mended and "
        "`zole rebuild` is run."
        if "register" in restored.damaged
        else "Before you start the service, run `zole operator reconcile FEED --note TEXT` with "
        "the lost store's saved feed, or with --nothing-lost. Until then withdrawals are closed.",
    ]
    told = "\n".join(map(printable, lines))
    click.echo(json.dumps(contents.as_json() | restored.as_json()) if as_json else told)
    if restored.damaged:
        raise SystemExit(3)


@contextmanager
def _rereadable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The whole file is checked before it is used, so a pipe goes into a file with no name."""
    if file.seekable():
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        yield copy
