"""`zole moderate`"""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any, get_args

import click

from zole.codec import Json
from zole.terms import Actor
from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service, service_to_read
from zole_service.features.operations import sanctions
from zole_service.features.operations.downloads import data_for_support
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.flags import with_an_end, with_justification
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.report_store import Report, Resolution, Status
from zole_service.features.operations.reports import close_report, find_reports, read_reports
from zole_service.http.callers import PlayerId
from zole_service.text.names import clean_name
from zole_service.text.printable import SEPARATORS, as_csv, printable

_COLUMNS = ("id", "at", "status", "reporter", "player", "table", "name", "reason", "messages")


@click.group("moderate")
def command() -> None:
    """Read and close players' reports, and mute or rename a player."""


@command.command("reports")
@click.option("--status", type=click.Choice(get_args(Status)), help="Only this status.")
@click.option("--player", type=flags.an_id, metavar="ID", help="Only those about this player.")
@click.option("--csv", "is_csv", is_flag=True, help="Write CSV.")
@click.option("--separator", type=click.Choice([*SEPARATORS]), default="comma", help="For CSV.")
@flags.as_json
@with_store_settings
def list_reports(
    settings: Settings,
    status: Status | None,
    player: PlayerId | None,
    is_csv: bool,
    separator: str,
    as_json: bool,
) -> None:
    """List reports with their messages, oldest first. This is logged."""
    if is_csv and as_json:
        raise click.UsageError("Give --csv or --json, not both.")
    env = service_to_read(settings).get(OperationsEnv)
    reports = _read(env, find_reports(env, status, player))
    if is_csv:
        sys.stdout.buffer.writelines(as_csv(_COLUMNS, map(_row, reports), separator))
        return
    for report in reports:
        for line in [json.dumps(report)] if as_json else _lines(report):
            click.echo(printable(line))


@command.command("export")
@click.argument("player", type=flags.an_id)
@with_store_settings
def export(settings: Settings, player: PlayerId) -> None:
    """Print a player's data as JSON, to hand to them. This is logged."""
    env = existing_service(settings).get(OperationsEnv)
    click.echo(json.dumps(data_for_support(env, env.log.command_line_operator(), player)))


@command.command("close")
@click.argument("report", type=flags.an_id)
@click.argument("resolution", type=click.Choice(get_args(Resolution)))
@click.option("--note", required=True, help="Your own words, for the operator log.")
@with_store_settings
def close(settings: Settings, report: str, resolution: Resolution, note: str) -> None:
    """Close a report."""
    env = existing_service(settings).get(OperationsEnv)
    close_report(env, env.log.command_line_operator(), report, resolution, note)
    click.echo(f"Report {report} is closed.")


@command.command("mute")
@click.argument("player", type=flags.an_id)
@with_an_end
@with_justification
def mute(env: OperationsEnv, by: Actor, why: Justification, player: PlayerId, **end: Any) -> None:
    """Keep a player from chatting and from changing their name."""
    until = sanctions.impose(env, by, player, "mute", why, **end)["until"]
    click.echo(f"Player {player} is muted until {until or 'that is lifted'}.")


@command.command("unmute")
@click.argument("player", type=flags.an_id)
@with_justification
def unmute(env: OperationsEnv, by: Actor, why: Justification, player: PlayerId) -> None:
    """Lift a player's mute."""
    sanctions.lift(env, by, player, "mute", why)
    click.echo(f"Player {player} may chat again.")


@command.command("rename")
@click.argument("player", type=flags.an_id)
@click.argument("name", callback=flags.parsed_by(clean_name))
@with_justification
def rename(env: OperationsEnv, by: Actor, why: Justification, player: PlayerId, name: str) -> None:
    """Give a player another name."""
    sanctions.rename(env, by, player, name, why)
    click.echo(f"Player {player} is renamed.")


def _read(env: OperationsEnv, reports: Iterator[Report]) -> Iterator[Json]:
    while page := list(islice(reports, 100)):
        yield from read_reports(env, env.log.command_line_operator(), page)


def _lines(report: Json) -> Iterator[str]:
    yield "{id}  {at}  {status}  by {reporter} about {player}".format(**report)
    yield from (f"  {n}: {report[n]}" for n in ("table", "name", "reason") if report[n])
    yield from (f"  {each['at']}  {_said(each)}" for each in report["messages"])


def _row(report: Json) -> list[object]:
    typed = report["name"], report["reason"], " | ".join(map(_said, report["messages"]))
    return [*(report[name] for name in _COLUMNS[:6]), *(text or "" for text in typed)]


def _said(message: Json) -> str:
    return f"{message['player']}: {message['text'] or message['phrase']}"
