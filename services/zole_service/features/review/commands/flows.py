"""`zole flows`"""

import json
import textwrap
from collections.abc import Iterator

import click

from zole.codec import Json
from zole.instants import Instant
from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.periods import period_flags
from zole_service.cli.stores import service_to_read
from zole_service.features.review.flows import FlowsEnv, flows_page
from zole_service.http.callers import PlayerId
from zole_service.text.printable import printable


@click.command("flows")
@period_flags
@click.option("--player", type=flags.an_id, metavar="ID", help="Only from or to this player.")
@click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="The most flows to list."
)
@click.option("--json", "as_json", is_flag=True, help="Print what the API answers.")
@with_store_settings
def command(
    settings: Settings,
    since: Instant | None,
    until: Instant | None,
    player: PlayerId | None,
    limit: int,
    as_json: bool,
) -> None:
    """List the net chips between players. Those that look like dumping come first."""
    env = service_to_read(settings, least_format=2).get(FlowsEnv)
    page = flows_page(env, since, until, player, limit=limit)
    click.echo(json.dumps(page) if as_json else "\n".join(map(printable, _tell(page))))


def _tell(page: Json) -> Iterator[str]:
    for flow in page["flows"]:
        payer, payee = (f"{flow[end]} ({flow[f'{end}_name'] or '-'})" for end in ("from", "to"))
        yield f"{flow['chips']:,} chips from {payer} to {payee}"
        counts = "deals {deals}, conceded {conceded}, left {left}, timed out {timed_out}"
        yield f"  tables {flow['table_count']}, {counts.format(**flow)}"
        if flow["suspicious"]:
            words = f"Looks like dumping. {flow['reason']} See {', '.join(flow['tables'][:3])}."
            yield from textwrap.wrap(words, 100, initial_indent="  ", subsequent_indent="  ")
    if page["next"]:
        yield "There are more: raise --limit."
    if page["unreadable_tables"]:
        yield f"Tables whose deals could not be read: {', '.join(page['unreadable_tables'])}"
    yield page["caveat"] if page["flows"] else "No chips moved between players."
