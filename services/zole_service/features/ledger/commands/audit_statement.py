"""`zole audit statement`"""

import sys
from collections.abc import Iterator

import click
import orjson

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.statements import Span, Statement, Statements
from zole_service.http.callers import PlayerId


@click.command("statement")
@click.option("--since", help="A day or a time, which is included.")
@click.option("--until", help="A day, which is included, or a time, which is not.")
@click.option("--zone", default="UTC", show_default=True, help="Of days, such as Europe/Riga.")
@click.option(
    "--player", metavar="ID", callback=flags.parsed_by(flags.an_id), help="Only this player's."
)
@click.option(
    "--format", "kind", type=click.Choice(["json", "csv"]), default="json", show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@flags.separator
@with_store_settings
def command(
    settings: Settings,
    since: str | None,
    until: str | None,
    zone: str,
    player: PlayerId | None,
    kind: str,
    as_json: bool,
    separator: str,
) -> None:
    """Print a period's movements of chips, with its opening and closing balances."""
    span, env = (
        Span.of(since, until, zone),
        service_to_read(settings, least_format=3).get(LedgerEnv),
    )
    if player:
        env.lookup.require(player)
    statement = env.statements.open(span, player)
    if kind == "json" or as_json:
        sys.stdout.buffer.writelines(_as_json(env.statements, statement))
    else:
        sys.stdout.buffer.writelines(env.statements.csv(statement, separator))
    sys.stdout.buffer.flush()


def _as_json(statements: Statements, statement: Statement) -> Iterator[bytes]:
    """One object with all of the lines, written as they are read."""
    yield orjson.dumps(statement.summary() | {"next": None, "lines": []}).removesuffix(b"]}")
    for number, line in enumerate(statements.lines(statement)):
        yield (b"," if number else b"") + orjson.dumps(line)
    yield b"]}\n"
