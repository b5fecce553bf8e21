"""`zole audit import`"""

from typing import IO

import click

from zole_service.cli import flags as audit_options
from zole_service.cli.audit_store import open_store
from zole_service.cli.options import with_store_settings
from zole_service.features.audit.import_output import run_import
from zole_service.settings import Settings


@click.command("import")
@click.argument("files", type=click.File("rb", lazy=True), nargs=-1, required=True)
@audit_options.public_keys
@audit_options.as_json
@with_store_settings
def command(
    settings: Settings, files: tuple[IO[bytes], ...], public_keys: list[str], as_json: bool
) -> None:
    """Verify closed tables, and store those that are proved.

    This service's own keys are trusted, and any that you give. A table is stored whole or not at
    all, and importing it again is harmless. Imported results count toward balances.

    Exits with 1 if a table was refused, and otherwise with 2 if a file is unreadable.
    """
    raise SystemExit(run_import(open_store(settings, may_be_new=True), files, public_keys, as_json))
