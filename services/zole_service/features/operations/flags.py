"""The flags with which an operator gives their grounds on the command line."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_args

import click

from zole.terms import Reason
from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.sanctions import LONGEST_MINUTES
from zole_service.text.times import first_instant


def with_justification(act: Callable[..., None]) -> Callable[..., None]:
    """Adds --reason and --note, and passes the feature's parts, the operator and those two."""

    @wraps(act)
    def run(settings: Settings, reason: Reason, note: str, **options: Any) -> None:
        why, env = Justification(reason, note), existing_service(settings).get(OperationsEnv)
        act(env, env.log.command_line_operator(), why, **options)

    reasons = click.Choice(get_args(Reason))
    reason = click.option("--reason", type=reasons, required=True, help="Players may see it.")
    note = click.option("--note", required=True, help="Your own words, for the operator log.")
    return reason(note(with_store_settings(run)))


def with_an_end(command: Callable[..., None]) -> Callable[..., None]:
    """Adds a sanction's --until and --minutes."""
    until = click.option(
        "--until",
        type=first_instant,
        metavar="TIME",
        help="When it ends. With no end, it lasts until it is lifted.",
    )
    length = click.IntRange(1, LONGEST_MINUTES)
    return until(click.option("--minutes", type=length, help="Or how long it lasts.")(command))
