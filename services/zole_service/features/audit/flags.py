"""The flags that the audit commands share."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, get_args

import click

from zole.terms import Status
from zole_service.cli.flags import Callback, an_id, parsed_by
from zole_service.cli.periods import period_flags
from zole_service.features.audit.trust import read_keys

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
    for option in (
        click.option(
            "--timed-out", is_flag=True, help="Only with a timeout: --player's, if given."
        ),
        click.option(
            "--in-play", is_flag=True, help="Go by when a table was in play, not its date."
        ),
        period_flags,
        click.option("--status", type=click.Choice(get_args(Status)), help="Only this status."),
        click.option(
            "--player", metavar="ID", callback=parsed_by(an_id), help="Only this player's."
        ),
    ):
        command = option(command)
    return command
