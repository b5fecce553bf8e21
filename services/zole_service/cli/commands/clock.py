"""`zole clock`"""

import signal
import threading

import click

from zole_service.bootstrap import open_service
from zole_service.cli.options import with_all_settings
from zole_service.jobs.clock import Clock
from zole_service.logs import configure_logs
from zole_service.settings import Settings


@click.command("clock")
@with_all_settings
def command(settings: Settings) -> None:
    """Turn due times into jobs. Any number may run."""
    configure_logs()
    clock = Clock(open_service(settings, patience_seconds=30))
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    clock.run(stop)
