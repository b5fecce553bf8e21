"""`zole backup`"""

import json
import sys
from contextlib import nullcontext
from pathlib import Path

import click

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.progress import Progress
from zole_service.cli.stores import existing_service
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.saving import back_up
from zole_service.whole_files import written_whole


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE, once the new backup is whole.")
@click.option("--json", "as_json", is_flag=True, help="Report in JSON.")
@with_store_settings
def command(settings: Settings, file: Path, overwrite: bool, as_json: bool) -> None:
    """Save tables, players, keys and the operator log to FILE, while play goes on.

    The file holds every secret and every live hand, and only you can read it. With `-` it goes to
    standard output, to be encrypted. Archived tables' files are not in it.
    """
    piped, progress = str(file) == "-", Progress("keys")
    if piped and sys.stdout.isatty():
        raise click.UsageError("A backup holds secrets. Send it to a file or a pipe.")
    try:
        if not piped and file.exists() and not (overwrite and file.is_file()):
            cure = "Add --overwrite" if file.is_file() else "Use `-` for a pipe"
            raise click.ClickException(f"{file} exists. {cure}, or choose another name.")
        env = existing_service(settings).get(BackupEnv)
        with nullcontext(sys.stdout.buffer) if piped else written_whole(file) as target:
            contents = back_up(env, env.log.command_line_operator(), target, progress.advance)
            target.flush()
    except OSError as error:
        raise click.ClickException(f"Cannot back up to {file}: {error.strerror}.") from error
    finally:
        progress.clear()

    told = [f"Backed up to {file}. {contents}"]
    if contents.archived:
        folder = ArchiveFiles(settings).folder
        told.append(f"Archived tables: {contents.archived:,}. Copy {folder} as well.")
    if not contents.operator_token:
        told.append("The data folder has no operator token. Keep ZOLE_OPERATOR_TOKEN yourself.")
    click.echo(json.dumps(contents.as_json()) if as_json else "\n".join(told), err=piped)
