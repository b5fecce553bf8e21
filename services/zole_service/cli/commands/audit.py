"""`zole audit`"""

from importlib import import_module
from pkgutil import iter_modules

import click

from zole_service.cli import audit_commands
from zole_service.cli.main import read_environment


class _Subcommands(click.Group):
    """Only the one that is run is imported, so verifying a file starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if (module := _modules().get(name)) is None:
            return None
        found: click.Command = import_module(f"{audit_commands.__name__}.{module}").command
        read_environment(found)
        return found


def _modules() -> dict[str, str]:
    names = (found.name for found in iter_modules(audit_commands.__path__))
    return {name.strip("_").replace("_", "-"): name for name in names}


@click.group("audit", cls=_Subcommands)
def command() -> None:
    """Find, replay, verify, export and import tables."""
