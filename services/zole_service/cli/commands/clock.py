"""`zole clock`"""

import threading

import click

from zole_service.cli.options import with_all_settings
from zole_service.cli.running import exit_on_signals, start_service, stop_on_signals
from zole_service.features.turns.outages import keep_settling
from zole_service.jobs.clock import Clock
from zole_service.logs import configure_logs
from zole_service.monitoring.reporting import beating
from zole_service.settings import Settings


@click.command("clock")
@with_all_settings
def command(settings: Settings) -> None:
    """Turn due times into jobs. Any number may run."""
    configure_logs()
    exit_on_signals()
    service = start_service(settings, warn=False)
    stop = stop_on_signals()
    threading.Thread(target=keep_settling, args=(service, stop), daemon=True).start()
    with beating(service, ["clock"]):
        Clock(service).run(stop)
