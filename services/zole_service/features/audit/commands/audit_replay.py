"""`zole audit replay`"""

import json

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.replaying import Moment, as_text, replay
from zole_service.features.tables.ids import TableId


@click.command("replay")
@click.argument("table")
@click.option(
    "--at",
    metavar="SEQ|TIME",
    callback=flags.parsed_by(Moment.parse),
    help="Stop after this event, or at this time, as 2027-01-05T18:00:00Z.",
)
@click.option(
    "--as", "seat", type=click.IntRange(0), metavar="SEAT", help="Show only what this seat saw."
)
@flags.as_json
@with_store_settings
def command(
    settings: Settings, table: TableId, at: Moment | None, seat: int | None, as_json: bool
) -> None:
    """Tell a table's history deal by deal, and then its whole state.

    A replay that reaches the deal in hand goes into the operator log.
    """
    env = service_to_read(settings).get(AuditEnv)
    account = replay(env, env.log.command_line_caller(), table, at or Moment(), seat)
    for text in (f"{json.dumps(item)}\n" for item in account) if as_json else as_text(account):
        click.echo(text, nl=False)
