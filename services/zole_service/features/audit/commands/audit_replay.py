"""`zole audit replay`"""

import json

import click

from zole_service.cli import flags as audit_options
from zole_service.cli.audit_store import open_store
from zole_service.cli.options import with_store_settings
from zole_service.features.audit.replaying import Moment, as_text, replay
from zole_service.features.operators.recording import command_line_operator
from zole_service.settings import Settings


@click.command("replay")
@click.argument("table")
@click.option(
    "--at",
    metavar="SEQ|TIME",
    callback=audit_options.parsed_by(Moment.parse),
    help="Stop after this event, or at this time, as 2027-01-05T18:00:00Z.",
)
@click.option(
    "--as", "seat", type=click.IntRange(0), metavar="SEAT", help="Show only what this seat saw."
)
@audit_options.as_json
@with_store_settings
def command(
    settings: Settings, table: str, at: Moment | None, seat: int | None, as_json: bool
) -> None:
    """Tell a table's history deal by deal, and then its whole state.

    A replay that reaches the deal in hand goes into the operator log.
    """
    service = open_store(settings)
    account = replay(service, command_line_operator(service), table, at or Moment(), seat)
    for text in (f"{json.dumps(item)}\n" for item in account) if as_json else as_text(account):
        click.echo(text, nl=False)
