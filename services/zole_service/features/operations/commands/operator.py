"""`zole operator`"""

import json
import re
from dataclasses import replace
from typing import Any, get_args

import click

from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.rules import MOST_CHIPS
from zole.terms import Actor
from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.groups import CommandGroup
from zole_service.cli.options import NumberOrWord, with_settings, with_store_settings
from zole_service.cli.periods import period_flags
from zole_service.cli.stores import existing_service, service_to_read
from zole_service.features.operations import sanctions
from zole_service.features.operations.corrections import correct_balance
from zole_service.features.operations.credit import set_credit_limit
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.flags import with_an_end, with_justification
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.log_check import rebuild_from_log, verify_log
from zole_service.features.operations.quarantining import (
    free_chips,
    quarantine_table,
    release_table,
)
from zole_service.features.operations.reversals import reverse_payments
from zole_service.features.operations.table_interventions import TableAction, intervene
from zole_service.features.operators.acts import ACTION_PATTERN
from zole_service.features.operators.house import TallyChoice
from zole_service.features.operators.log import OperatorLog
from zole_service.features.operators.settings import HouseSettings
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.refusals import all_refusals
from zole_service.http.callers import PlayerId
from zole_service.settings import StoreSettings
from zole_service.text.printable import printable

_overdraw = click.option(
    "--overdraw", is_flag=True, help="Do it even if that takes a player past the credit limit."
)


@click.group("operator", cls=CommandGroup)
def command() -> None:
    """Intervene at tables and on accounts, and read the operator log."""


@command.command("pause")
@click.argument("table", type=flags.an_id)
@with_justification
def pause(env: OperationsEnv, by: Actor, justification: Justification, table: TableId) -> None:
    """Stop play and the clock at a table."""
    _intervene(env, by, table, "pause_table", justification)


@command.command("resume")
@click.argument("table", type=flags.an_id)
@with_justification
def resume(env: OperationsEnv, by: Actor, justification: Justification, table: TableId) -> None:
    """Let a paused table play on."""
    _intervene(env, by, table, "resume_table", justification)


@command.command("void")
@click.argument("table", type=flags.an_id)
@click.argument("deal", type=click.IntRange(1))
@with_justification
def void(
    env: OperationsEnv, by: Actor, justification: Justification, table: TableId, deal: int
) -> None:
    """Throw in the deal in hand, if its number is DEAL."""
    _intervene(env, by, table, "void_deal", justification, deal)


@command.command("close")
@click.argument("table", type=flags.an_id)
@with_justification
def close(env: OperationsEnv, by: Actor, justification: Justification, table: TableId) -> None:
    """Close a table, voiding the deal in hand."""
    _intervene(env, by, table, "close_table", justification)


@command.command("quarantine")
@click.argument("table", type=flags.an_id)
@with_justification
def quarantine(env: OperationsEnv, by: Actor, justification: Justification, table: TableId) -> None:
    """Take a table whose history cannot be read out of play."""
    found = quarantine_table(env, by, table, justification)
    click.echo(f"Table {table} is quarantined. At event {found['seq']}, {found['finding']}.")


@command.command("release")
@click.argument("table", type=flags.an_id)
@with_justification
def release(env: OperationsEnv, by: Actor, justification: Justification, table: TableId) -> None:
    """Put a quarantined table back, once its history can be read."""
    release_table(env, by, table, justification)
    click.echo(f"Table {table} is back in use.")


@command.command("free-chips")
@click.argument("id", type=flags.an_id)
@with_justification
def free(env: OperationsEnv, by: Actor, justification: Justification, id: str) -> None:
    """Give back the holds or fees of a table or tournament whose history is damaged or lost."""
    freed = free_chips(env, by, id, justification)
    click.echo(
        f"{freed['account']} keeps no chips now. Players concerned: {len(freed['players'])}."
    )


@command.command("correct")
@click.argument("player", type=flags.an_id)
@click.option("--chips", type=int, required=True, help="What to add. It may be negative.")
@click.option("--reference", required=True, help="Your name for it. A repeat adds nothing.")
@click.option("--table", type=flags.an_id, metavar="ID", help="The table that it concerns.")
@_overdraw
@with_justification
def correct(
    env: OperationsEnv,
    by: Actor,
    justification: Justification,
    player: PlayerId,
    chips: int,
    reference: str,
    table: TableId | None,
    overdraw: bool,
) -> None:
    """Correct a player's balance."""
    entry = correct_balance(
        env, by, player, chips, reference, justification, table=table, overdraw=overdraw
    )
    when = format_instant(entry.at)
    click.echo(f"The correction of {chips:+,} chips is entry {entry.seq} of the log, of {when}.")


@command.command("reverse")
@click.argument("table", type=flags.an_id)
@click.argument("deal", type=click.IntRange(1), required=False)
@_overdraw
@with_justification
def reverse(
    env: OperationsEnv,
    by: Actor,
    justification: Justification,
    table: TableId,
    deal: int | None,
    overdraw: bool,
) -> None:
    """Pay back a finished DEAL, or the whole of a closed TABLE."""
    entry = reverse_payments(env, by, table, justification, deal=deal, overdraw=overdraw)
    click.echo(f"The reversal is entry {entry.seq} of the log, of {format_instant(entry.at)}.")
    for player, chips in entry.details["chips_by_player"].items():
        click.echo(f"{player}  {chips:+,}")


@command.command("credit-limit")
@click.argument("chips", type=NumberOrWord(0, MOST_CHIPS, ("unlimited",)), required=False)
@click.option(
    "--balances",
    type=click.Choice(get_args(TallyChoice)),
    help="What becomes of the chips that were won and lost on unlimited credit.",
)
@click.option("--note", default="By the command.", help="Your own words, for the operator log.")
@flags.as_json
@with_store_settings
def credit_limit(
    settings: Any,
    chips: int | str | None,
    balances: TallyChoice | None,
    note: str,
    as_json: bool,
) -> None:
    """Show the credit limit, or set it to CHIPS or `unlimited` for every process at once."""
    # This command's own argument decides, whatever ZOLE_CREDIT_LIMIT says.
    service = (
        service_to_read(settings, least_format=3)
        if chips is None
        else existing_service(replace(settings, credit_limit=None))
    )
    env = service.get(OperationsEnv)
    policy = env.bookkeeper.house.policy()
    if chips is not None:
        limit, why = chips if isinstance(chips, int) else None, Justification("other", note)
        policy = set_credit_limit(env, env.log.command_line_operator(), limit, why, balances)
    elif balances:
        raise click.UsageError(
            "--balances needs the limit, as in `credit-limit 0 --balances keep`."
        )
    shown = {"credit_limit": policy.credit_limit}
    click.echo(json.dumps(shown) if as_json else policy.describe())


@command.command("house")
@with_settings(StoreSettings, HouseSettings)
def house(settings: Any) -> None:
    """Show the rake and the house limits, or change them for every process at once."""
    policy = existing_service(settings).get(OperationsEnv).bookkeeper.house.policy()
    click.echo(json.dumps(policy.terms.shown()))


@command.command("suspend")
@click.argument("player", type=flags.an_id)
@with_an_end
@with_justification
def suspend(
    env: OperationsEnv, by: Actor, why: Justification, player: PlayerId, **end: Any
) -> None:
    """Bar a player from sitting down and from moving."""
    standing = sanctions.impose(env, by, player, "suspension", why, **end)
    click.echo(f"Player {player} is suspended{_until(standing)}.")
    for table in standing["open_tables"]:
        click.echo(f"They still sit at table {table}, where the clock will move for them.")


@command.command("reinstate")
@click.argument("player", type=flags.an_id)
@with_justification
def reinstate(
    env: OperationsEnv, by: Actor, justification: Justification, player: PlayerId
) -> None:
    """Lift a player's suspension."""
    sanctions.lift(env, by, player, "suspension", justification)
    click.echo(f"Player {player} may play again.")


@command.command("freeze")
@click.argument("player", type=flags.an_id)
@with_an_end
@with_justification
def freeze(env: OperationsEnv, by: Actor, why: Justification, player: PlayerId, **end: Any) -> None:
    """Keep a player's wallet from paying out and from staking."""
    standing = sanctions.impose(env, by, player, "freeze", why, **end)
    click.echo(f"The wallet of player {player} is frozen{_until(standing)}.")


@command.command("unfreeze")
@click.argument("player", type=flags.an_id)
@with_justification
def unfreeze(env: OperationsEnv, by: Actor, why: Justification, player: PlayerId) -> None:
    """Unfreeze a player's wallet."""
    sanctions.lift(env, by, player, "freeze", why)
    click.echo(f"The wallet of player {player} is in use again.")


def _until(standing: Json) -> str:
    return f" until {standing['until']}" if standing["until"] else ""


@command.command("refusals")
@click.argument("table", type=flags.an_id)
@flags.as_json
@with_store_settings
def refusals(settings: Settings, table: TableId, as_json: bool) -> None:
    """List a table's refused moves, with the time that each arrived."""
    env = service_to_read(settings, least_format=3).get(OperationsEnv)
    for move in all_refusals(env.moves, env.log.command_line_caller(), table):
        where = f"seat {move['seat']}  {move['code']} after event {move['version']}"
        deadline = (move["turn"] or {}).get("deadline")
        due = f"  its turn's deadline was {deadline}" if deadline else ""
        told = f"{move['arrived_at']}  {where}  {json.dumps(move['action'])}{due}"
        click.echo(json.dumps(move) if as_json else told)


def _an_action(text: str) -> str:
    if not re.fullmatch(ACTION_PATTERN, text):
        raise ValueError(f"{text!r:.50} is not an action, such as pause_table.")
    return text


@command.command("log")
@click.option("--table", type=flags.an_id, metavar="ID", help="Only entries about this table.")
@click.option("--player", type=flags.an_id, metavar="ID", help="Only entries about this player.")
@click.option("--action", type=_an_action, metavar="NAME", help="Only this one, as pause_table.")
@period_flags
@click.option(
    "--after", type=click.IntRange(0, 10**15 - 1), default=0, metavar="SEQ", help="Only later ones."
)
@flags.as_json
@with_store_settings
def list_log(
    settings: Settings,
    table: TableId | None,
    player: PlayerId | None,
    action: str | None,
    since: Instant | None,
    until: Instant | None,
    after: int,
    as_json: bool,
) -> None:
    """List the operator log, oldest first."""
    log = service_to_read(settings).get(OperatorLog)
    about = {"table": table, "player": player, "action": action}
    for entry in log.entries(after, since=since, until=until, **about):
        details = json.dumps(entry.details, ensure_ascii=False)
        told = f"{entry.seq}  {format_instant(entry.at)}  {entry.by.id}  {entry.action}  {details}"
        click.echo(json.dumps(entry.line()) if as_json else printable(told))


@command.command("verify-log")
@click.option("--head", metavar="HASH", help="A head that you kept. It must still be in the log.")
@click.option("--rebuild", is_flag=True, help="First make the index and sanctions follow it.")
@flags.as_json
@with_store_settings
def verify(settings: Settings, head: str | None, rebuild: bool, as_json: bool) -> None:
    """Verify the operator log. The exit status is 1 if it is not sound."""
    env = (existing_service if rebuild else service_to_read)(settings).get(OperationsEnv)
    if rebuild:
        rebuild_from_log(env)
    verdict = verify_log(env, head and head.strip().lower())
    told = f"The log is sound. Entries: {verdict.entries:,}. Head: {verdict.head or 'none'}"
    if verdict.unconfirmed:
        told += f"\nEntries with no outcome: {', '.join(map(str, verdict.unconfirmed))}"
    click.echo(json.dumps(verdict.as_json()) if as_json else verdict.fault or told)
    if not verdict.sound:
        raise SystemExit(1)


def _intervene(
    env: OperationsEnv,
    by: Actor,
    table: TableId,
    action: TableAction,
    justification: Justification,
    deal: int | None = None,
) -> None:
    after = intervene(env, by, table, action, justification, deal=deal).table
    in_hand = f", with deal {after.deal.number} in hand" if after.deal else ""
    click.echo(f"Table {table} is {after.status}{in_hand}.")
