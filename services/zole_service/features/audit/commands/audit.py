"""`zole audit`"""

import click

from zole_service.cli.groups import CommandGroup


@click.group("audit", cls=CommandGroup)
def command() -> None:
    """Find, replay, verify, export and import tables."""
