"""`zole audit import`"""

import json
from collections import Counter
from collections.abc import Iterable
from typing import IO, get_args

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.progress import Progress
from zole_service.cli.stores import existing_service
from zole_service.features.audit import flags as audit_flags
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.importing import Outcome, import_tables
from zole_service.features.audit.reading import read_export
from zole_service.features.audit.reports import UnreadableError
from zole_service.text.printable import printable


@click.command("import")
@click.argument("files", type=click.File("rb", lazy=True), nargs=-1, required=True)
@audit_flags.public_keys
@flags.as_json
@with_store_settings
def command(
    settings: Settings, files: tuple[IO[bytes], ...], public_keys: list[str], as_json: bool
) -> None:
    """Verify closed tables, and store those that are proved.

    This service's own keys are trusted, and any that you give. A table is stored whole or not at
    all, and importing it again is harmless. Imported results count toward balances.

    Exits with 1 if a table was refused, and otherwise with 2 if a file is unreadable.
    """
    raise SystemExit(
        run_import(
            existing_service(settings, may_be_new=True).get(AuditEnv), files, public_keys, as_json
        )
    )


def run_import(
    env: AuditEnv, files: Iterable[IO[bytes]], public_keys: list[str], as_json: bool
) -> int:
    """The exit status: 0 if every table is now stored, 1 if one was refused, 2 if unreadable."""
    progress, operator, status = Progress("events"), env.log.command_line_operator(), 0
    outcomes = Counter(dict.fromkeys(get_args(Outcome), 0))
    for file in files:
        try:
            lines = progress.counting(read_export(file))
            for done in import_tables(env, lines, public_keys, operator):
                outcomes[done.outcome] += 1
                text = printable(
                    f"{done.kind.title()} {done.table}: {done.outcome}. {done.reason or ''}".strip()
                )
                progress.say(json.dumps(done.as_json()) if as_json else text)
        except UnreadableError as error:
            name = getattr(file, "name", "the input")
            click.echo(printable(f"Unreadable: {name}, {error}"), err=True)
            status = 2
    text = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    progress.say(json.dumps({"summary": outcomes}) if as_json else f"{text}.")
    return 1 if outcomes["refused"] else status
