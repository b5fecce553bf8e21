"""`zole token`"""

from typing import get_args

import click
import orjson

from zole.codec import Json
from zole.instants import format_instant
from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_or_first_service, existing_service, service_to_read
from zole_service.features.operators.named_tokens import (
    OperatorsEnv,
    create_operator_token,
    revoke_operator_token,
)
from zole_service.http.scopes import DEFAULT_SCOPES, Scope

_SCOPE = click.Choice(get_args(Scope))


@click.group("token")
def command() -> None:
    """Make, list and revoke named operator tokens."""


@command.command("create")
@click.argument("name")
@click.argument("more", nargs=-1, type=_SCOPE, metavar="")
@click.option(
    "--scope",
    "scopes",
    multiple=True,
    type=_SCOPE,
    help="Limit the token to these scopes, one or several. Without it, all but hands.",
)
@with_store_settings
def create(
    settings: Settings, name: str, scopes: tuple[Scope, ...], more: tuple[Scope, ...]
) -> None:
    """Print a new operator token for NAME. It is shown only now.

    \b
    read       tables, players, balances, statements and logs, but no live card
    chips      deposits, withdrawals, corrections, reversals and freezing
    intervene  create, pause, void and close tables; run tournaments, halls
               and seasons
    hands      the cards of a deal in hand, and preset deals. Only if it is named
    moderate   suspensions, reports, chat, renaming and players' downloads
    admin      imports, erasure and players' tokens
    """
    if more and not scopes:
        raise click.UsageError(f"Put --scope before {more[0]}.")
    env = existing_or_first_service(settings).get(OperatorsEnv)
    made, token = create_operator_token(env, env.log.command_line_operator(), name, scopes + more)
    click.echo(f"Histories and the operator log will show {made.name} as {made.id}.", err=True)
    click.echo(token)


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@with_store_settings
def list_tokens(settings: Settings, as_json: bool) -> None:
    """List the named tokens, revoked ones too."""
    rows: list[Json] = [
        {
            "id": token.id,
            "created_at": format_instant(token.created_at),
            "revoked_at": None if token.revoked_at is None else format_instant(token.revoked_at),
            "name": token.name,
            "scopes": [scope for scope in get_args(Scope) if scope in token.scopes],
        }
        for token in service_to_read(settings).get(OperatorsEnv).tokens.all()
    ]
    if as_json:
        click.echo(orjson.dumps(rows))
        return
    click.echo(f"{'id':20}  {'created':24}  {'revoked':24}  name")
    for row in rows:
        click.echo(
            f"{row['id']}  {row['created_at']}  {row['revoked_at'] or '-':24}  {row['name']}"
            + ("" if set(row["scopes"]) == DEFAULT_SCOPES else f"  ({' '.join(row['scopes'])})")
        )


@command.command("revoke")
@click.argument("name_or_id")
@with_store_settings
def revoke(settings: Settings, name_or_id: str) -> None:
    """Revoke a named token. Every process refuses it from its next request on."""
    env = existing_service(settings).get(OperatorsEnv)
    by = env.log.command_line_operator()
    for token in revoke_operator_token(env, by, name_or_id):
        click.echo(f"Revoked the token of {token.name} ({token.id}).")
