"""`zole audit find`"""

import json
from itertools import islice
from typing import Any

import click

from zole.codec import Json
from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.audit import flags as audit_flags
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.finding import Search, describe_found, find
from zole_service.features.tables.ids import TableId
from zole_service.text.printable import printable


@click.command("find")
@audit_flags.search_flags
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help="Stop after N tables.")
@flags.as_json
@with_store_settings
def command(settings: Settings, limit: int | None, as_json: bool, **search: Any) -> None:
    """List tables by player, status and date, newest first.

    A table's date is that of its close, or while it is open that of its creation.
    """
    env, table = service_to_read(settings).get(AuditEnv), None
    for listing in islice(find(env, Search(**search)), limit):
        table = describe_found(env, Search(**search), TableId(listing.id))
        click.echo(json.dumps(table) if as_json else _row(table))
    if table is None:
        click.echo("No table was found.", err=True)


def _row(table: Json) -> str:
    if table["status"] == "damaged":
        return f"{table['id']}  damaged: run `zole audit verify`"
    seats = ", ".join(_seat(seat) for seat in table["seats"])
    return (
        f"{table['id']}  {table['status']:7}  {(table['closed_at'] or table['created_at'])[:19]}Z  "
        f"{table['origin']:11}  stake {table['stake']:<4} deals {table['deals_played']:<4} {seats}"
        + "".join(map(_timeout, table.get("timeouts", ())))
    )


def _seat(seat: Json) -> str:
    who = f"{seat['bot']} bot" if seat["bot"] else seat["name"] or seat["player"]
    return f"{printable(who)} {seat['score']:+}" if who else "(empty)"


def _timeout(timeout: Json) -> str:
    return "\n  {at}  seat {seat} timed out, in event {seq}".format(**timeout)
