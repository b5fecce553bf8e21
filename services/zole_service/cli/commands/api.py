"""`zole api`"""

import click

from zole_service.api.app import create_app
from zole_service.api.server import serve_http
from zole_service.bootstrap import open_service
from zole_service.cli.options import with_all_settings
from zole_service.logs import configure_logs
from zole_service.settings import Settings


@click.command("api")
@with_all_settings
@click.option("--listener", type=int, hidden=True)
def command(settings: Settings, listener: int | None) -> None:
    """Answer HTTP requests. Any number may run."""
    configure_logs()
    service = open_service(settings, patience_seconds=30)
    app = create_app(service)
    service.close()  # No connection may be shared with the processes that are forked next.
    serve_http(app, settings, listener)
