"""`zole audit players`"""

import json
from collections.abc import Iterable

import click

from zole_service.app import Settings
from zole_service.cli import flags
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.players.searching import PlayerSearch
from zole_service.http.callers import PlayerId
from zole_service.text.printable import printable


@click.command("players")
@click.argument("name", required=False)
@click.option("--subject", help="In place of NAME: a login's whole `sub`. It needs --jwt-issuer.")
@flags.as_json
@with_store_settings
def command(settings: Settings, name: str | None, subject: str | None, as_json: bool) -> None:
    """List the players whose present or former name has the words of NAME.

    Words may be cut short. Letter case, diacritics and punctuation make no difference.
    """
    if (name is None) == (subject is None):
        raise click.UsageError("Give either a NAME or --subject.")
    search, player = service_to_read(settings, least_format=3).get(PlayerSearch), None
    found: Iterable[PlayerId] = (entry.player for entry in search.by_name(name or "", None, 100))
    for id in found if subject is None else search.by_subject(subject):
        for player in search.describe([id]):
            formerly = "".join(f", formerly {each}" for each in player["former_names"])
            told = printable(f"{id}  {player['name']}{formerly}")
            click.echo(json.dumps(player) if as_json else told)
    if player is None:
        click.echo("No player was found.", err=True)
