"""The `zole` command: it finds its subcommands, and turns failures into one clear line."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from zole_service.cli import commands


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [found.name for found in iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{name}").command
        read_environment(command)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if (message := _explain(error)) is None:
                raise
            raise click.ClickException(message) from error


def read_environment(command: click.Command) -> None:
    """Every flag is also the variable ZOLE_<FLAG>."""
    for option in command.params:
        if isinstance(option, click.Option) and option.envvar is None:
            flag = max(option.opts, key=len).lstrip("-")
            option.envvar = "ZOLE_" + flag.replace("-", "_").upper()
    for subcommand in getattr(command, "commands", {}).values():
        read_environment(subcommand)


def _explain(error: Exception) -> str | None:
    import redis

    from zole import ZoleError
    from zole_service.problems import ProblemError
    from zole_service.runtime.failure import StartupError
    from zole_service.store.entries import TamperedError

    if isinstance(error, redis.RedisError):
        return f"Redis failed: {error}"
    known = isinstance(error, StartupError | ProblemError | ZoleError | TamperedError)
    return str(error) if known else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="zole-server")
def zole() -> None:
    """A server for Zole. Every flag is also an environment variable, ZOLE_<FLAG>."""


def main() -> None:
    if sys.argv[1:2] == ["api"]:
        # gevent must patch sockets and TLS before any library has imported them.
        from gevent import monkey

        monkey.patch_all()
    zole(prog_name="zole")
