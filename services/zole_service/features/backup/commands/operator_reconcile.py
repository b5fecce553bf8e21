"""`zole operator reconcile`"""

import json
from typing import IO

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.features.backup.reconciling import reconcile
from zole_service.features.backup.saved_feed import read_feed
from zole_service.features.operators.log import OperatorLog
from zole_service.features.register.packing import Packer
from zole_service.text.printable import printable


@click.command("reconcile")
@click.argument("feed", type=click.File("rb"), required=False)
@click.option("--nothing-lost", is_flag=True, help="In place of FEED: nothing followed the backup.")
@click.option("--note", required=True, help="Your own words, for the operator log.")
@flags.as_json
@with_store_settings
def command(
    settings: Settings, feed: IO[bytes] | None, nothing_lost: bool, note: str, as_json: bool
) -> None:
    """After a restore, repeat what came after the backup, and reopen withdrawals.

    FEED is a saved `zole audit feed` of the lost store. Its later deposits, withdrawals and results
    are booked, and its sanctions, erasures and revocations are repeated. It is safe to repeat.

    The exit status is 1 if the feed is refused, and 3 if something in it could not be done.
    Withdrawals then stay closed.
    """
    if (feed is not None) == nothing_lost:
        raise click.UsageError("Give either a FEED or --nothing-lost.")
    service = existing_service(settings)
    entries = None if feed is None else read_feed(feed, service.get(Packer))
    report = reconcile(service, service.get(OperatorLog).command_line_operator(), entries, note)
    lines = [
        f"{name.replace('_', ' ').capitalize()}: {count:,}."
        for name, count in report.counts.items()
        if count or name == "lost_entries"
    ]
    lines += [f"Not done, {name}: {finding}" for name, finding in report.damaged.items()]
    lines.append(
        "Withdrawals stay closed. Mend that, and run this again."
        if report.damaged
        else "The store is reconciled."
    )
    click.echo(json.dumps(report.as_json()) if as_json else "\n".join(map(printable, lines)))
    if report.damaged:
        raise SystemExit(3)
