"""`zole worker`"""

import click

from zole_service.bootstrap import open_service
from zole_service.cli.children import worker_children
from zole_service.cli.options import with_all_settings
from zole_service.jobs.worker import make_worker
from zole_service.logs import configure_logs
from zole_service.queues import QUEUES
from zole_service.runtime.supervisor import supervise
from zole_service.settings import Settings


@click.command("worker")
@click.option(
    "--queue",
    "queues",
    type=click.Choice(QUEUES),
    multiple=True,
    help="A queue to serve; repeat it for more, the most urgent first. Without it, all are "
    "served, by several processes so that timeouts never wait for a bot.",
)
@with_all_settings
def command(settings: Settings, queues: tuple[str, ...]) -> None:
    """Run jobs: timeouts, bots' moves and the rest. Any number may run."""
    configure_logs()
    service = open_service(settings, patience_seconds=30)
    if queues:
        make_worker(service, queues).work(logging_level="WARNING")
    else:
        service.close()
        supervise(worker_children(settings))
