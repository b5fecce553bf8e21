"""`zole clock`"""

import threading

import click

from zole_service.app import Settings
from zole_service.cli.options import with_all_settings
from zole_service.cli.running import exit_on_signals, start_service, stop_on_signals
from zole_service.hooks import Hooks
from zole_service.jobs.clock import Clock
from zole_service.jobs.tasks import CLOCK_THREAD
from zole_service.logs import configure_logs
from zole_service.monitoring.reporting import reporting


@click.command("clock")
@with_all_settings
def command(settings: Settings) -> None:
    """Turn due times into jobs. Any number may run."""
    configure_logs()
    exit_on_signals()
    service = start_service(settings, warn=False)
    stop = stop_on_signals()
    for loop in service.get(Hooks).of(CLOCK_THREAD):
        threading.Thread(target=loop, args=(stop,), daemon=True).start()
    with reporting(service, ["clock"]):
        service.get(Clock).run(stop)
