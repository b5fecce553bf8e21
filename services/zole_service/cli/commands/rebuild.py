"""`zole rebuild`"""

import json
import sys

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeElapsedColumn

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.rebuilding import rebuild


@click.command("rebuild")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@with_store_settings
def command(settings: Settings, as_json: bool) -> None:
    """Make again all that derives from the streams.

    That is snapshots, lists, due times, score sheets, statistics and ratings. It moves no chip.
    Play may go on meanwhile. Progress goes to standard error. Exits 1 if any history cannot be
    read.
    """
    service = existing_service(settings)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True)) as bars:
        stages: dict[str, TaskID] = {}

        def show(stage: str, done: int, size: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=size)

        report = rebuild(service, show)

    if as_json:
        click.echo(json.dumps(report.as_json()))
    else:
        counts = (
            f"{name.replace('_', ' ').capitalize()}: {n:,}." for name, n in report.counts.items()
        )
        click.echo(" ".join(["Rebuilt.", *counts]))
        for finding in report.damaged.values():
            click.echo(f"Not rebuilt: {finding}")
    sys.exit(1 if report.damaged else 0)
