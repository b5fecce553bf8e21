"""`zole webhooks`"""

import click

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_or_first_service, existing_service, service_to_read
from zole_service.eventstore.keyring import KEYS_FILE
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.receiver import webhook_secrets


@click.group("webhooks")
def command() -> None:
    """Set up a receiver of webhooks."""


@command.command("secret")
@with_store_settings
def print_secret(settings: Settings) -> None:
    """Print the secret with which a receiver checks webhooks."""
    has_keys = (settings.data_dir / KEYS_FILE).exists()
    service = (service_to_read if has_keys else existing_or_first_service)(settings)
    click.echo("\n".join(webhook_secrets(service.get(WebhooksEnv))))


@command.command("resume")
@with_store_settings
def resume(settings: Settings) -> None:
    """Send again, after the receiver answered 410 or asked for a pause."""
    was_held = existing_service(settings).get(WebhooksEnv).pauses.resume()
    click.echo("Webhooks are sent again." if was_held else "Webhooks were not stopped.")
