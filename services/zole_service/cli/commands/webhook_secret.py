"""`zole webhook-secret`"""

import click

from zole_service.bootstrap import open_service
from zole_service.cli.options import with_store_settings
from zole_service.live.webhooks.receiver import webhook_secret
from zole_service.settings import Settings


@click.command("webhook-secret")
@with_store_settings
def command(settings: Settings) -> None:
    """Print the secret with which a receiver checks webhooks."""
    click.echo(webhook_secret(open_service(settings)))
