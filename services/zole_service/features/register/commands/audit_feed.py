"""`zole audit feed`"""

import sys
import time

import click
import orjson
import redis

from zole_service.app import Settings
from zole_service.cli.options import with_store_settings
from zole_service.cli.stores import service_to_read
from zole_service.features.register.feed import START, read_page
from zole_service.features.register.filling import Filler
from zole_service.features.register.register import Register
from zole_service.redis.protocol import Client
from zole_service.store_format import FORMAT, stored_format

_PAGE = 1_000
_POLL_SECONDS = 0.2


@click.command("feed")
@click.option(
    "--after",
    type=click.IntRange(START),
    default=START,
    metavar="N",
    help="The index of the last entry that you have, plus any `cursor_offset` of the last break "
    "before it. Without it, start at index 0.",
)
@click.option("--follow", is_flag=True, help="Go on printing entries as they are booked.")
@click.option("--json", is_flag=True, expose_value=False, help="It is JSON anyway.")
@with_store_settings
def command(settings: Settings, after: int, follow: bool) -> None:
    """Print the register's entries, one JSON object a line.

    The exit status is 1 if the register was cut before that entry. The message says where to go on.
    """
    service = service_to_read(settings, least_format=2)
    register = service.get(Register)
    # A store that has just been upgraded or restored may have had no worker on it yet.
    is_migrated = stored_format(service.get(Client)) == FORMAT
    while is_migrated and service.get(Filler).backfill():
        pass
    while True:
        try:
            entries, after = read_page(register, register.head(), after, _PAGE)
        except redis.RedisError:
            if not follow:
                raise
            entries = []
        sys.stdout.buffer.writelines(orjson.dumps(entry) + b"\n" for entry in entries)
        sys.stdout.buffer.flush()
        if len(entries) < _PAGE:
            if not follow:
                return
            time.sleep(_POLL_SECONDS)
