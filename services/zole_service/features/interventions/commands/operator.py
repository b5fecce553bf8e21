"""`zole operator`"""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, get_args

import click

from zole.instants import format_instant
from zole.terms import Actor, Reason
from zole_service.app import Service
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.features.interventions.log_check import rebuild_from_log, verify_log
from zole_service.features.interventions.players import correct_balance, set_suspension
from zole_service.features.interventions.reasons import Grounds
from zole_service.features.interventions.tables import TableAction, intervene
from zole_service.features.moves.refusals import all_refusals
from zole_service.features.operators.recording import command_line_operator, entries
from zole_service.redis.layout import is_id
from zole_service.settings import Settings
from zole_service.text.printable import printable

_as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def _id(text: str) -> str:
    if not is_id(typed := text.strip().lower()):
        raise ValueError(f"{text!r:.50} is not an id, which has 20 hex digits.")
    return typed


def _with_grounds(act: Callable[..., None]) -> Callable[..., None]:
    """Passes the service, the operator and their grounds."""

    @wraps(act)
    def run(settings: Settings, reason: Reason, note: str, **flags: Any) -> None:
        grounds, service = Grounds(reason, note), existing_service(settings)
        act(service, command_line_operator(service), grounds, **flags)

    reasons = click.Choice(get_args(Reason))
    reason = click.option("--reason", type=reasons, required=True, help="Players may see it.")
    note = click.option("--note", required=True, help="Your own words, for the operator log.")
    return reason(note(with_store_settings(run)))


@click.group("operator")
def command() -> None:
    """Intervene at tables and on accounts, and read the operator log."""


@command.command("pause")
@click.argument("table", type=_id)
@_with_grounds
def pause(service: Service, by: Actor, grounds: Grounds, table: str) -> None:
    """Stop play and the clock at a table."""
    _intervene(service, by, table, "pause_table", grounds)


@command.command("resume")
@click.argument("table", type=_id)
@_with_grounds
def resume(service: Service, by: Actor, grounds: Grounds, table: str) -> None:
    """Let a paused table play on."""
    _intervene(service, by, table, "resume_table", grounds)


@command.command("void")
@click.argument("table", type=_id)
@click.argument("deal", type=click.IntRange(1))
@_with_grounds
def void(service: Service, by: Actor, grounds: Grounds, table: str, deal: int) -> None:
    """Throw in the deal in hand, if its number is DEAL."""
    _intervene(service, by, table, "void_deal", grounds, deal)


@command.command("close")
@click.argument("table", type=_id)
@_with_grounds
def close(service: Service, by: Actor, grounds: Grounds, table: str) -> None:
    """Close a table, voiding the deal in hand."""
    _intervene(service, by, table, "close_table", grounds)


@command.command("correct")
@click.argument("player", type=_id)
@click.option("--chips", type=int, required=True, help="What to add. It may be negative.")
@click.option("--reference", required=True, help="Your name for it. A repeat adds nothing.")
@click.option("--table", type=_id, metavar="ID", help="The table that it concerns.")
@_with_grounds
def correct(
    service: Service,
    by: Actor,
    grounds: Grounds,
    player: str,
    chips: int,
    reference: str,
    table: str | None,
) -> None:
    """Correct a player's balance."""
    entry = correct_balance(service, by, player, chips, reference, grounds, table=table)
    when = format_instant(entry.at)
    click.echo(f"The correction of {chips:+,} chips is entry {entry.seq} of the log, of {when}.")


@command.command("suspend")
@click.argument("player", type=_id)
@_with_grounds
def suspend(service: Service, by: Actor, grounds: Grounds, player: str) -> None:
    """Bar a player from sitting down and from moving."""
    tables = set_suspension(service, by, player, True, grounds)["open_tables"]
    click.echo(f"Player {player} is suspended.")
    for table in tables:
        click.echo(f"They still sit at table {table}, where the clock will move for them.")


@command.command("reinstate")
@click.argument("player", type=_id)
@_with_grounds
def reinstate(service: Service, by: Actor, grounds: Grounds, player: str) -> None:
    """Lift a player's suspension."""
    set_suspension(service, by, player, False, grounds)
    click.echo(f"Player {player} may play again.")


@command.command("refusals")
@click.argument("table", type=_id)
@_as_json
@with_store_settings
def refusals(settings: Settings, table: str, as_json: bool) -> None:
    """List a table's refused moves, with the time that each arrived."""
    service = existing_service(settings)
    for move in all_refusals(service, command_line_operator(service), table):
        where = f"seat {move['seat']}  {move['code']} after event {move['version']}"
        told = f"{move['arrived_at']}  {where}  {json.dumps(move['action'])}"
        click.echo(json.dumps(move) if as_json else told)


@command.command("log")
@click.option("--table", type=_id, metavar="ID", help="Only entries about this table.")
@click.option("--player", type=_id, metavar="ID", help="Only entries about this player.")
@click.option(
    "--after", type=click.IntRange(0, 10**15 - 1), default=0, metavar="SEQ", help="Only later ones."
)
@_as_json
@with_store_settings
def list_log(
    settings: Settings, table: str | None, player: str | None, after: int, as_json: bool
) -> None:
    """List the operator log, oldest first."""
    for entry in entries(existing_service(settings), after, table, player):
        details = json.dumps(entry.details, ensure_ascii=False)
        told = f"{entry.seq}  {format_instant(entry.at)}  {entry.by.id}  {entry.action}  {details}"
        click.echo(json.dumps(entry.line()) if as_json else printable(told))


@command.command("verify-log")
@click.option("--head", metavar="HASH", help="A head that you kept. It must still be in the log.")
@click.option("--rebuild", is_flag=True, help="First make the index and suspensions follow it.")
@_as_json
@with_store_settings
def verify(settings: Settings, head: str | None, rebuild: bool, as_json: bool) -> None:
    """Verify the operator log. The exit status is 1 if it is not sound."""
    service = existing_service(settings)
    if rebuild:
        rebuild_from_log(service)
    verdict = verify_log(service, head and head.strip().lower())
    told = f"The log is sound. Entries: {verdict.entries:,}. Head: {verdict.head or 'none'}"
    if verdict.unconfirmed:
        told += f"\nEntries with no outcome: {', '.join(map(str, verdict.unconfirmed))}"
    click.echo(json.dumps(verdict.as_json()) if as_json else verdict.fault or told)
    if not verdict.sound:
        raise SystemExit(1)


def _intervene(
    service: Service,
    by: Actor,
    table: str,
    action: TableAction,
    grounds: Grounds,
    deal: int | None = None,
) -> None:
    after = intervene(service, by, table, action, grounds, deal=deal).table
    in_hand = f", with deal {after.deal.number} in hand" if after.deal else ""
    click.echo(f"Table {table} is {after.status}{in_hand}.")
