"""The flags with which an operator gives their grounds on the command line."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias, get_args

import click

from zole.terms import Reason
from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import existing_service
from zole_service.features.operations.env import InterventionsEnv
from zole_service.features.operations.justification import Justification

_Command: TypeAlias = Callable[..., None]


def with_justification(kind: type[InterventionsEnv]) -> Callable[[_Command], _Command]:
    """Adds --reason and --note, and passes these parts, the operator and those two."""

    def decorate(act: _Command) -> _Command:
        @wraps(act)
        def run(settings: Settings, reason: Reason, note: str, **options: Any) -> None:
            justification, env = Justification(reason, note), existing_service(settings).get(kind)
            act(env, env.log.command_line_operator(), justification, **options)

        reasons = click.Choice(get_args(Reason))
        reason = click.option("--reason", type=reasons, required=True, help="Players may see it.")
        note = click.option("--note", required=True, help="Your own words, for the operator log.")
        return reason(note(with_store_settings(run)))

    return decorate
