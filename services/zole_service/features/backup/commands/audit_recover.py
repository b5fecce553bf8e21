"""`zole audit recover`"""

import json
from typing import IO, get_args

import click

from zole.terms import Reason
from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.reading import read_export
from zole_service.features.audit.reports import UnreadableError
from zole_service.features.backup.recovering import recover_tables
from zole_service.features.operations.justification import Justification
from zole_service.text.printable import printable


@click.command("recover")
@click.argument("file", type=click.File("rb"))
@click.option("--reason", type=click.Choice(get_args(Reason)), default="fault", show_default=True)
@click.option("--note", required=True, help="Your own words, for the operator log.")
@flags.as_json
@with_store_settings
def command(settings: Settings, file: IO[bytes], reason: Reason, note: str, as_json: bool) -> None:
    """After a restore, pay out the real ending of tables that were open in the backup.

    FILE is an export of their finished histories. Each stored table is closed, and corrections
    bring its players' chips to what that history gave them. All of it is logged, and repeating it
    is harmless.

    Exits with 1 if a table was refused, and with 2 if the file is unreadable.
    """
    justification, env = Justification(reason, note), existing_service(settings).get(AuditEnv)
    operator, status = env.log.command_line_operator(), 0
    try:
        for done in recover_tables(env, read_export(file), operator, justification):
            paid = ", ".join(f"{player} {chips:+,}" for player, chips in done.corrections.items())
            told = f"refused. {done.refusal}" if done.refusal else f"recovered. {paid}".strip()
            text = printable(f"Table {done.table}: {told}")
            click.echo(json.dumps(done._asdict()) if as_json else text)
            status |= bool(done.refusal)
    except UnreadableError as error:
        click.echo(printable(f"Unreadable: {error}"), err=True)
        status = status or 2
    raise SystemExit(status)
