"""`zole api`"""

import atexit
import threading

import click
import gevent

from zole_service.app import Settings
from zole_service.cli.options import with_all_settings
from zole_service.cli.running import exit_on_signals, spare_the_collector, start_service
from zole_service.http.app import create_app
from zole_service.http.server import Server
from zole_service.live.hub import Hub
from zole_service.logs import configure_logs
from zole_service.monitoring.reporting import Reporter
from zole_service.service import Service

_GATHER_SECONDS = 0.005


@click.command("api")
@with_all_settings
@click.option("--listener", type=int, hidden=True)
def command(settings: Settings, listener: int | None) -> None:
    """Answer HTTP requests. Any number may run."""
    configure_logs()
    exit_on_signals()
    # `zole serve`, which hands over a listener, has given the warnings already.
    service = start_service(settings, warn=listener is None)
    app = create_app(service, _until_idle)
    service.close()  # No connection may be shared with the processes that are forked next.
    spare_the_collector()
    Server(app, settings, listener, lambda: _start_heartbeat(service), service.get(Hub).close).run()


def _until_idle() -> None:
    """Let every request that has arrived run up to its next command, so that one batch has all."""
    with gevent.Timeout(_GATHER_SECONDS, False):
        gevent.idle()


def _start_heartbeat(service: Service) -> None:
    """In each process that answers requests: their parent may be well while none of them is."""
    stop = threading.Event()
    reporting = gevent.spawn(Reporter(service, ["api"]).run, stop)
    atexit.register(reporting.join, timeout=2)
    atexit.register(stop.set)
