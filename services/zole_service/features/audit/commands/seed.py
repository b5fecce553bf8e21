"""`zole seed`"""

from io import BytesIO

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.features.audit.commands.audit_import import run_import
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.samples import sample_files, sample_keys


@click.command("seed")
@flags.as_json
@with_store_settings
def command(settings: Settings, as_json: bool) -> None:
    """Load the sample tables. They count toward no balance, and loading them twice is harmless."""
    if not (paths := sample_files()):
        raise click.ClickException("This installation has no sample tables. Install zole again.")
    files = (BytesIO(path.read_bytes()) for path in paths)
    raise SystemExit(
        run_import(
            existing_service(settings, may_be_new=True).get(AuditEnv),
            files,
            list(sample_keys()),
            as_json,
        )
    )
