"""`zole backup`"""

import json
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import click

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.progress import Progress
from zole_service.cli.stores import service_to_read
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.saving import back_up
from zole_service.whole_files import remove_abandoned_drafts, written_whole


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE, once the new backup is whole.")
@click.option("--with-archive", is_flag=True, help="Save the archive folder's files too.")
@click.option("--json", "as_json", is_flag=True, help="Report in JSON.")
@with_store_settings
def command(
    settings: Settings, file: Path, overwrite: bool, with_archive: bool, as_json: bool
) -> None:
    """Save tables, players, keys and the operator log to FILE, while play goes on.

    The file holds every secret and every live hand, and only you can read it. With `-` it goes to
    standard output, to be encrypted. With --with-archive it is all that a restore needs, and the
    exit status is 3 if an archive file is missing or damaged.
    """
    piped, progress = str(file) == "-", Progress("keys")
    if piped and sys.stdout.isatty():
        raise click.UsageError("A backup holds secrets. Send it to a file or a pipe.")
    try:
        if not piped and file.exists() and not (overwrite and file.is_file()):
            cure = "Add --overwrite" if file.is_file() else "Use `-` for a pipe"
            raise click.ClickException(f"{file} exists. {cure}, or choose another name.")
        # It copies the primary, so it waits for no replica.
        env = service_to_read(replace(settings, replicas=0)).get(BackupEnv)
        remove_abandoned_drafts(file)
        operator, whole_file = (
            env.log.command_line_operator(),
            written_whole(file, overwrite=overwrite),
        )
        with nullcontext(sys.stdout.buffer) if piped else whole_file as target:
            contents = back_up(env, operator, target, progress.advance, with_archive=with_archive)
            target.flush()
    except FileExistsError as error:
        raise click.ClickException(
            f"{file} exists: it was made meanwhile. Add --overwrite, or choose another name."
        ) from error
    except OSError as error:
        place = f"{error.filename}: " if with_archive and error.filename else ""
        raise click.ClickException(f"Cannot back up to {file}: {place}{error.strerror}.") from error
    finally:
        progress.clear()

    told = [f"Backed up to {file}. {contents}"]
    if with_archive:
        told.append(f"Archive files: {len(contents.files):,}.")
    elif contents.needed_files:
        folder = ArchiveFiles(settings).folder
        told.append(
            f"Archived tables: {contents.archived:,}. Archive files: {contents.needed_files:,}. "
            f"Copy {folder} as well, or add --with-archive."
        )
    if not contents.operator_token:
        told.append("The data folder has no operator token. Keep ZOLE_OPERATOR_TOKEN yourself.")
    click.echo(json.dumps(contents.as_json()) if as_json else "\n".join(told), err=piped)
    if contents.why_unlogged:
        click.echo(f"{contents.why_unlogged}, so this backup is not in the operator log.", err=True)
    if not contents.is_one_cut:
        click.echo(
            "An earlier release is at work on this store, so this backup is not of one moment, "
            "and its chips may not add up. Stop that release, and back up again.",
            err=True,
        )
    for name in contents.lacking:
        click.echo(f"The archive file {name} is missing or damaged.", err=True)
    if contents.lacking:
        raise SystemExit(3)
