"""Running an import at the command line."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import IO, get_args

import click

from zole_service.cli.progress import Progress
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.importing import Outcome, import_tables
from zole_service.features.audit.reading import read_export
from zole_service.features.audit.reports import UnreadableError
from zole_service.text.printable import printable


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
