"""The flags that choose a period: --since, --until and --zone."""

from collections.abc import Callable
from datetime import tzinfo
from typing import Any, TypeVar

import click

from zole.instants import Instant
from zole_service.cli.flags import Callback, parsed_by
from zole_service.text.times import first_instant, last_instant, time_zone

_Command = TypeVar("_Command", bound=Callable[..., Any])


def period_flags(command: _Command) -> _Command:
    """Gives the command `since` and `until`, as instants or None. The period includes both."""
    when = "A day, in UTC unless --zone is given, or a time."
    for option in (
        click.option(
            "--zone",
            is_eager=True,
            expose_value=False,
            callback=parsed_by(_keep_zone),
            help="The zone of days, and of times with no offset, such as Europe/Riga.",
        ),
        click.option("--until", callback=_in_zone(last_instant), help=f"Not after this. {when}"),
        click.option("--since", callback=_in_zone(first_instant), help=f"Not before this. {when}"),
    ):
        command = option(command)
    return command


def _keep_zone(name: str) -> None:
    click.get_current_context().meta["zole.zone"] = time_zone(name)


def _in_zone(read: Callable[[str, tzinfo | None], Instant]) -> Callback:
    return parsed_by(lambda text: read(text, click.get_current_context().meta.get("zole.zone")))
