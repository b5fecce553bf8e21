"""`zole keys`"""

import json

import click

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.eventstore.key_history import KeyHistory
from zole_service.eventstore.keyring import KEYS_FILE, Keyring
from zole_service.features.audit.env import AuditEnv
from zole_service.features.register.logs import keys_of_logs
from zole_service.features.register.register import Register


@click.group("keys")
def command() -> None:
    """Show and rotate the keys that sign histories, receipts and the register."""


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print them as /v1/keys does.")
@with_store_settings
def list_keys(settings: Settings, as_json: bool) -> None:
    """Print the public keys, the one in use first. It needs no Redis."""
    if not (settings.data_dir / KEYS_FILE).exists():
        raise click.ClickException(f"{settings.data_dir} has no {KEYS_FILE}. Check --data-dir.")
    keys = Keyring(settings.data_dir).public_keys
    if as_json:
        click.echo(json.dumps({"keys": [key._asdict() for key in keys]}))
        return
    for age, key in enumerate(keys):
        click.echo(f"{key.id}  {key.public_key}  {'retired' if age else 'in use'}")


@command.command("rotate")
@with_store_settings
def rotate(settings: Settings) -> None:
    """Sign with a new key from now on. Old histories and receipts stay valid.

    Running processes notice within a second. Hosts with a copy of keys.json need the new one.
    """
    service = existing_service(settings, rotating=True)
    env, history = service.get(AuditEnv), service.get(KeyHistory)
    keyring = env.keyring
    env.log.record(env.log.command_line_operator(), "rotate_key", retiring=keyring.signing_key.id)
    try:
        key = keyring.rotate(history.missing_from_file())
    except OSError as error:
        raise click.ClickException(f"Cannot write {keyring.path}: {error.strerror}.") from error
    history.record()
    click.echo(f"Now signing with key {key.id}: {key.public_key}")
    click.echo(f"{keyring.path} has changed, so back it up again.")
    click.echo(
        "The register keeps its key. After a leak, run `zole keys replace-register-key` too."
    )


@command.command("replace-register-key")
@with_store_settings
def replace_register_key(settings: Settings) -> None:
    """Give the register a new key, which starts a new log. No entry is lost.

    Every watcher raises the alarm, and every witness must be given the new key. Hosts with a copy
    of keys.json sign no checkpoint until they have the new one.
    """
    service = existing_service(settings)
    env, register = service.get(AuditEnv), service.get(Register)
    keyring, operator = env.keyring, env.log.command_line_operator()
    env.log.record(operator, "replace_register_key", retiring=keyring.register_key.id)
    try:
        keyring.replace_register_key()
    except OSError as error:
        raise click.ClickException(f"Cannot write {keyring.path}: {error.strerror}.") from error
    key = keys_of_logs(keyring, register.head_to_sign(is_key_new=True))[-1]
    click.echo(f"The register has started a new log, with the key {key}")
    click.echo(f"{keyring.path} has changed, so back it up again.")
