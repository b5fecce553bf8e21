"""The flags that the audit commands share."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, get_args

import click

from zole.terms import Status
from zole_service.features.audit.reports import UnreadableError
from zole_service.features.audit.trust import read_keys
from zole_service.redis.layout import is_id
from zole_service.text.times import first_instant, last_instant

_Command = TypeVar("_Command", bound=Callable[..., Any])
_Callback = Callable[[click.Context, click.Parameter, Any], Any]


def parsed_by(parse: Callable[[Any], Any]) -> _Callback:
    def callback(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        try:
            return None if value is None else parse(value)
        except (ValueError, UnreadableError) as error:
            raise click.BadParameter(str(error)) from None

    return callback


def each_read_by(read: Callable[[str], Iterable[Any]]) -> _Callback:
    return parsed_by(lambda given: [found for text in given for found in read(text)])


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
public_keys = click.option(
    "--public-key",
    "public_keys",
    multiple=True,
    metavar="KEY",
    callback=each_read_by(read_keys),
    help="A key to trust: a `public_key` from /v1/keys, or a file with that answer. Repeatable.",
)


def search_flags(command: _Command) -> _Command:
    when = "A day in UTC, or a time with its zone."
    for option in (
        click.option("--until", callback=parsed_by(last_instant), help=f"Not after this. {when}"),
        click.option("--since", callback=parsed_by(first_instant), help=f"Not before this. {when}"),
        click.option("--status", type=click.Choice(get_args(Status)), help="Only this status."),
        click.option("--player", metavar="ID", callback=parsed_by(_id), help="Only this player's."),
    ):
        command = option(command)
    return command


def _id(text: str) -> str:
    if not is_id(player := text.strip().lower()):
        raise ValueError(f"{text!r} is not a player's id, which has 20 hex digits.")
    return player
