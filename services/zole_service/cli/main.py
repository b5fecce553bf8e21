"""The `zole` command: it finds its subcommands, and turns failures into one clear line."""

import gc
import sys

import click

from zole_service import __version__
from zole_service.cli.groups import CommandGroup


class _Commands(CommandGroup):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if (message := _explain(error)) is None:
                raise
            raise click.ClickException(message) from error


def _explain(error: Exception) -> str | None:
    import redis

    from zole import ZoleError
    from zole_service.eventstore.errors import DamagedHistoryError
    from zole_service.problems import ProblemError, StartupError

    if isinstance(error, redis.RedisError):
        return f"Redis failed: {error}"
    known = isinstance(error, StartupError | ProblemError | ZoleError | DamagedHistoryError)
    return str(error) if known else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def zole() -> None:
    """A server for Zole. Every flag is also an environment variable, ZOLE_<FLAG>."""


def main() -> None:
    gc.set_threshold(10_000)  # At Python's 700, most of what a collection finds is still in use.
    if sys.argv[1:2] == ["api"]:
        # gevent must patch sockets and TLS before any library has imported them.
        from gevent import monkey

        monkey.patch_all()
    zole(prog_name="zole")
