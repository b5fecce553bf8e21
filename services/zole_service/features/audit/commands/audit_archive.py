"""`zole audit archive`"""

import json
from collections import Counter

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.progress import Progress
from zole_service.cli.stores import existing_service
from zole_service.features.audit.archiving import archive_entries, archive_tables, old_tables
from zole_service.features.audit.env import AuditEnv
from zole_service.features.register.archiving import BundleArchiver
from zole_service.text.printable import printable

_DAY_MS = 24 * 3600 * 1000


@click.command("archive")
@click.option(
    "--older-than",
    type=click.IntRange(0),
    default=30,
    show_default=True,
    metavar="DAYS",
    help="Only tables that closed at least this long ago.",
)
@click.option("--dry-run", is_flag=True, help="List the tables, and move none.")
@flags.as_json
@with_store_settings
def command(settings: Settings, older_than: int, dry_run: bool, as_json: bool) -> None:
    """Move old closed tables, and the register's old entries, from Redis to compressed files.

    Each file is synced and verified before its table leaves Redis. Play may go on, and it is safe
    to stop and to repeat. The exit status is 1 if a table had to be kept.
    """
    service = existing_service(settings)
    env = service.get(AuditEnv)
    closed_by, progress = env.tables.now() - older_than * _DAY_MS, Progress("tables")
    if dry_run:
        for table in old_tables(env, closed_by):
            click.echo(json.dumps({"table": table, "outcome": "due"}) if as_json else table)
        return
    counts = Counter(archived=0, kept=0)
    for done in progress.counting(archive_tables(env, closed_by)):
        counts[done.outcome] += 1
        if as_json:
            progress.say(json.dumps(done._asdict()))
        elif done.outcome == "kept":
            progress.say(printable(f"Table {done.table} stays in Redis: {done.detail}"))
    if entries := archive_entries(env, service.get(BundleArchiver), closed_by):
        told = f"Entries of the register archived: {entries:,}."
        progress.say(json.dumps({"register": {"archived": entries}}) if as_json else told)
    told = f"Tables archived in {env.tables.streams.files.folder}: {counts['archived']:,}."
    progress.say(json.dumps({"summary": counts}) if as_json else told)
    if counts["kept"]:
        raise SystemExit(1)
