"""Settings as flags."""

import re
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from types import NoneType
from typing import Any, get_args

import click

from zole_service.app import Settings
from zole_service.settings import StoreSettings

# For a Service named zole, Kubernetes sets ZOLE_PORT=tcp://ADDRESS:PORT in every pod.
_SERVICE_LINK = re.compile(r"(tcp|udp|sctp)://\S+:\d+")


class NumberOrWord(click.IntRange):
    def __init__(self, least: int, most: int, words: Collection[str]) -> None:
        super().__init__(least, most)
        self._words = words

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        word = str(value).strip().lower()
        return word if word in self._words else super().convert(value, param, ctx)


class _SettingOption(click.Option):
    def value_from_envvar(self, ctx: click.Context) -> Any:
        value = self.resolve_envvar_value(ctx)
        if value is None or (self.name == "port" and _SERVICE_LINK.fullmatch(value)):
            return None
        return [value] if self.multiple else value


def with_settings(*sections: type) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Pass the command a `Settings` as its first argument. --help lists these sections' flags."""
    shown = {field.name for section in sections for field in fields(section)}

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def run(**flags: Any) -> Any:
            settings = Settings(**{field.name: flags.pop(field.name) for field in fields(Settings)})
            return command(settings, **flags)

        for field in reversed(fields(Settings)):
            run = _option(field, hidden=field.name not in shown)(run)
        return run

    return decorate


with_all_settings = with_settings(Settings)
with_store_settings = with_settings(StoreSettings)


def as_environment(settings: Settings) -> dict[str, str]:
    """The variables that give a child these settings, with no secret on its command line.

    It gets none that the store keeps, or its restart would undo an operator's later change.
    """
    values = {
        field.name: None if field.metadata.get("stored") else getattr(settings, field.name)
        for field in fields(settings)
    }
    return {
        f"ZOLE_{name.upper()}": "" if value is None else str(value)
        for name, value in values.items()
    }


def _option(field: Field[Any], *, hidden: bool) -> Callable[[Any], Any]:
    kind = next((a for a in get_args(field.type) if a is not NoneType), field.type)
    least, most = field.metadata["range"]
    words = [word for each in get_args(field.type) for word in get_args(each)]
    types: dict[Any, Any] = {
        int: NumberOrWord(least, most, words) if words else click.IntRange(least, most),
        float: click.FloatRange(least, most),
        Path: click.Path(path_type=Path, resolve_path=True),
    }
    several = field.metadata.get("several", False)
    return click.option(
        "--" + field.name.replace("_", "-"),
        cls=_SettingOption,
        multiple=several,
        callback=(lambda _, __, values: ",".join(values) or None) if several else None,
        type=types.get(kind, kind),
        default=field.default,
        metavar={bool: "on|off", int: "N", float: "N"}.get(kind),  # type: ignore[arg-type]
        show_default=("on" if field.default else "off") if kind is bool else True,
        help=field.metadata["help"],
        hidden=hidden,
    )
