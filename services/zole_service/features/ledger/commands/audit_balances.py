"""`zole audit balances`"""

import json

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.ledger.statements import Span, Statements


@click.command("balances")
@click.option("--at", help="A day, which counts whole, or a time. Without it, now.")
@click.option("--zone", default="UTC", show_default=True, help="Of days, such as Europe/Riga.")
@flags.as_json
@with_store_settings
def command(settings: Settings, at: str | None, zone: str, as_json: bool) -> None:
    """List the balance of every wallet, pool and house account. They sum to zero."""
    span = Span.until_end_of(at, zone)
    for row in service_to_read(settings, least_format=2).get(Statements).balances(span)[1]:
        click.echo(json.dumps(row) if as_json else f"{row['account']:32}{row['chips']:>22,}")
