"""`zole audit import`"""

from typing import IO

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.features.audit import flags as audit_flags
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.import_output import run_import


@click.command("import")
@click.argument("files", type=click.File("rb", lazy=True), nargs=-1, required=True)
@audit_flags.public_keys
@flags.as_json
@with_store_settings
def command(
    settings: Settings, files: tuple[IO[bytes], ...], public_keys: list[str], as_json: bool
) -> None:
    """Verify closed tables, and store those that are proved.

    This service's own keys are trusted, and any that you give. A table is stored whole or not at
    all, and importing it again is harmless. Imported results count toward balances.

    Exits with 1 if a table was refused, and otherwise with 2 if a file is unreadable.
    """
    raise SystemExit(
        run_import(
            existing_service(settings, may_be_new=True).get(AuditEnv), files, public_keys, as_json
        )
    )
