"""`zole seed`"""

from io import BytesIO

import click

from zole_service.cli import flags as audit_options
from zole_service.cli.audit_store import open_store
from zole_service.cli.options import with_store_settings
from zole_service.features.audit.import_output import run_import
from zole_service.features.audit.samples import sample_files, sample_keys
from zole_service.settings import Settings


@click.command("seed")
@audit_options.as_json
@with_store_settings
def command(settings: Settings, as_json: bool) -> None:
    """Load the sample tables. They count toward no balance, and loading them twice is harmless."""
    if not (paths := sample_files()):
        raise click.ClickException("This installation has no sample tables. Install zole again.")
    files = (BytesIO(path.read_bytes()) for path in paths)
    raise SystemExit(
        run_import(open_store(settings, may_be_new=True), files, list(sample_keys()), as_json)
    )
