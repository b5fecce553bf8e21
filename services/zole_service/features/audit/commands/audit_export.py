"""`zole audit export`"""

import gzip
import json
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, get_args

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.progress import Progress
from zole_service.cli.stores import service_to_read
from zole_service.features.audit import flags as audit_flags
from zole_service.features.audit.bulk_export import Format, IncompleteExportError, Selection, export
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.finding import Search
from zole_service.features.tables.ids import TableId
from zole_service.whole_files import written_whole


@click.command("export")
@click.argument("table", required=False)
@audit_flags.search_flags
@click.option(
    "--format",
    "kind",
    type=click.Choice(get_args(Format)),
    default="ndjson",
    show_default=True,
    help="The histories, or CSV of their results.",
)
@flags.separator
@click.option("--open-hands", is_flag=True, help="Open live hands too. Each such look is logged.")
@click.option(
    "--with-register",
    is_flag=True,
    help="Export each table with an entry booked in the period, and prove that none is left out.",
)
@click.option(
    "--tree-size",
    type=click.IntRange(0),
    metavar="N",
    help="The same, and tie the proof to the auditor's checkpoint of this size.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file, whole or not at all. A name that ends in .gz is gzipped.",
)
@click.option("--json", "as_json", is_flag=True, help="With --output, print the summary as JSON.")
@with_store_settings
def command(
    settings: Settings,
    table: TableId | None,
    kind: Format,
    open_hands: bool,
    separator: str,
    with_register: bool,
    tree_size: int | None,
    output: Path | None,
    as_json: bool,
    **searched: Any,
) -> None:
    """Export histories, score sheets or ledgers.

    It writes one TABLE, or all that the flags select, to standard output or a file.
    """
    search = Search(**searched)
    if table is not None and search != Search():
        raise click.UsageError("Give a TABLE or search flags, not both.")
    env, progress = service_to_read(settings).get(AuditEnv), Progress("tables")
    selection = Selection(table, search, kind, open_hands, separator, with_register, tree_size)
    chunks = export(env, env.log.command_line_caller(), selection, lambda _: progress.advance())
    if output is None or str(output) == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        progress.clear()
        return
    _save(chunks, output)
    summary = {"tables": progress.done, "file": str(output)}
    progress.say(json.dumps(summary) if as_json else f"Tables in {output}: {progress.done:,}.")


def _save(chunks: Iterable[bytes], path: Path) -> None:
    incomplete = None
    try:
        # A device or a pipe is written to, and never replaced.
        special = path.exists() and not path.is_file()
        with path.open("wb") if special else written_whole(path.resolve()) as file:
            zipped = path.suffix == ".gz"
            with gzip.GzipFile("", "wb", 6, file) if zipped else nullcontext(file) as target:
                try:
                    target.writelines(chunks)
                except IncompleteExportError as error:
                    incomplete = error  # The tables that could be read are still worth keeping.
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from error
    if incomplete:
        raise incomplete
