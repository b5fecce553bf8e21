"""`zole arena`: measure one bot against another."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

import zole_bots
from zole.rules import CHOICES
from zole_service.processes.cores import cores


@click.command("arena")
@click.argument("a")
@click.argument("b")
@click.option(
    "--deals",
    type=click.IntRange(1, 1_000_000),
    default=200,
    show_default=True,
    help="Deals, each played three times.",
)
@click.option(
    "--seed",
    type=int,
    default=0,
    show_default=True,
    help="Fixes the cards and the levels' choices.",
)
@click.option(
    "--samples", type=click.IntRange(1), help="The most deals that expert tries for a move."
)
@click.option(
    "--all-pass",
    type=click.Choice(CHOICES["all_pass"]),
    default="galds",
    show_default=True,
    help="What happens after three passes.",
)
@click.option(
    "--processes",
    type=click.IntRange(1),
    default=cores,
    show_default="every core",
    help="How many play at once.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    a: str,
    b: str,
    deals: int,
    seed: int,
    samples: int | None,
    all_pass: str,
    processes: int,
    as_json: bool,
) -> None:
    """Play one A against two B, on the same cards with A in every seat.

    A and B are easy, medium, expert, or module:function, a function from a view to one of its
    legal_actions. Modules are looked for in the current directory and on PYTHONPATH.
    """
    sys.path.append(str(Path.cwd()))
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = progress.add_task("Deals", total=deals)

    def on_deal() -> None:
        progress.advance(task)
        done = int(progress.tasks[0].completed)
        if not console.is_terminal and done * 10 // deals > (done - 1) * 10 // deals:
            click.echo(f"{done} of {deals} deals", err=True)

    try:
        with _stdout_to_stderr(), progress:
            figures = zole_bots.play_match(
                a,
                b,
                deals=deals,
                seed=seed,
                processes=processes,
                samples=samples,
                rules={"all_pass": all_pass},
                on_deal=on_deal,
            )
    except zole_bots.BotError as error:
        raise click.ClickException(str(error)) from error
    if as_json:
        click.echo(json.dumps(figures))
    else:
        _show(figures)


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """What a bot prints, here or in a child process, must not get into the result."""
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def _show(figures: dict[str, Any]) -> None:
    margin = "" if figures["ci95"] is None else f" ± {figures['ci95']:.2f} (95%)"
    click.echo(
        f"{figures['a']} against two of {figures['b']}: "
        f"{figures['points_per_deal']:+.2f}{margin} points a deal, over {figures['deals']} deals"
    )
    table = Table("Contract", "Role", box=None)
    for heading in ("Played", "Points each", "Share of the result"):
        table.add_column(heading, justify="right")
    for row in figures["split"]:
        points = f"{row['mean_points']:+.2f}", f"{row['points_per_deal']:+.2f}"
        table.add_row(row["contract"], row["role"], str(row["played"]), *points)
    Console().print(table)
