"""The flags that the audit commands share."""

from collections.abc import Callable, Iterable
from datetime import tzinfo
from typing import Any, TypeVar, get_args

import click

from zole.terms import Status
from zole_service.cli.flags import Callback, an_id, parsed_by
from zole_service.features.audit.trust import read_keys
from zole_service.text.times import first_instant, last_instant, time_zone

_Command = TypeVar("_Command", bound=Callable[..., Any])


def each_read_by(read: Callable[[str], Iterable[Any]]) -> Callback:
    return parsed_by(lambda given: [found for text in given for found in read(text)])


public_keys = click.option(
    "--public-key",
    "public_keys",
    multiple=True,
    metavar="KEY",
    callback=each_read_by(read_keys),
    help="A key to trust: a `public_key` from /v1/keys, or a file with that answer. Repeatable.",
)


def search_flags(command: _Command) -> _Command:
    when = "A day, in UTC unless --zone is given, or a time."
    for option in (
        click.option(
            "--timed-out", is_flag=True, help="Only with a timeout: --player's, if given."
        ),
        click.option(
            "--in-play", is_flag=True, help="Go by when a table was in play, not its date."
        ),
        click.option(
            "--zone",
            is_eager=True,
            expose_value=False,
            callback=parsed_by(_keep_zone),
            help="The zone of days, and of times with no offset, such as Europe/Riga.",
        ),
        click.option("--until", callback=_in_zone(last_instant), help=f"Not after this. {when}"),
        click.option("--since", callback=_in_zone(first_instant), help=f"Not before this. {when}"),
        click.option("--status", type=click.Choice(get_args(Status)), help="Only this status."),
        click.option(
            "--player", metavar="ID", callback=parsed_by(an_id), help="Only this player's."
        ),
    ):
        command = option(command)
    return command


def _keep_zone(name: str) -> None:
    click.get_current_context().meta["zole.zone"] = time_zone(name)


def _in_zone(read: Callable[[str, tzinfo | None], int]) -> Callback:
    return parsed_by(lambda text: read(text, click.get_current_context().meta.get("zole.zone")))
