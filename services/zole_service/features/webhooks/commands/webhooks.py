"""`zole webhooks`"""

import click

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_or_first_service
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.receiver import webhook_secret


@click.group("webhooks")
def command() -> None:
    """Set up a receiver of webhooks."""


@command.command("secret")
@with_store_settings
def print_secret(settings: Settings) -> None:
    """Print the secret with which a receiver checks webhooks."""
    click.echo(webhook_secret(existing_or_first_service(settings).get(WebhooksEnv)))
