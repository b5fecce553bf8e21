"""Flags and arguments that many commands share."""

from collections.abc import Callable
from typing import Any

import click

from zole_service.redis.layout import is_id
from zole_service.text.printable import SEPARATORS

Callback = Callable[[click.Context, click.Parameter, Any], Any]


def parsed_by(parse: Callable[[Any], Any]) -> Callback:
    def callback(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        try:
            return None if value is None else parse(value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def an_id(text: str) -> str:
    if not is_id(typed := text.strip().lower()):
        raise ValueError(f"{text!r:.50} is not an id, which has 20 hex digits.")
    return typed


separator = click.option(
    "--separator",
    type=click.Choice(SEPARATORS),
    default="comma",
    show_default=True,
    metavar="comma|semicolon|tab",
    help="Between the cells of CSV. Excel in most of Europe needs semicolon.",
)
