"""Groups of the commands that the features, and this package, declare."""

from importlib import import_module

import click

from zole_service.app import FEATURES
from zole_service.feature_list import Features

_PACKAGES = Features(("zole_service.cli", *FEATURES))


class CommandGroup(click.Group):
    """Only the command that is run is imported."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *self._modules()})

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if (module := self._modules().get(name)) is None:
            return self.commands.get(name)
        command: click.Command = import_module(module).command
        _read_environment(command)
        return command

    def _modules(self) -> dict[str, str]:
        found = {}
        for words, module in _PACKAGES.commands().items():
            group, _, name = words.rpartition(" ")
            if (group or "zole") == self.name:
                found[name] = module
        return found


def _read_environment(command: click.Command) -> None:
    """Every flag is also the variable ZOLE_<FLAG>."""
    for option in command.params:
        if isinstance(option, click.Option) and option.envvar is None:
            flag = max(option.opts, key=len).lstrip("-")
            option.envvar = "ZOLE_" + flag.replace("-", "_").upper()
    for subcommand in getattr(command, "commands", {}).values():
        _read_environment(subcommand)
