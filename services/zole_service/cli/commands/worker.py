"""`zole worker`"""

from contextlib import nullcontext

import click

from zole_service.app import FEATURES, Settings
from zole_service.cli.children import worker_children
from zole_service.cli.options import with_all_settings
from zole_service.cli.running import (
    exit_on_signals,
    spare_the_collector,
    start_service,
    stop_on_signals,
)
from zole_service.jobs.follower_threads import FOLLOWERS_QUEUE, following
from zole_service.jobs.queues import QUEUES, idle_queues, queues_to_serve
from zole_service.jobs.tasks import Tasks
from zole_service.jobs.worker import keep_working
from zole_service.logs import configure_logs
from zole_service.monitoring.reporting import reporting
from zole_service.processes.supervisor import supervise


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
    exit_on_signals()
    service = start_service(settings, warn=False)
    if queues:
        served = queues_to_serve(queues, idle_queues(FEATURES, settings))
        for task in service.get(Tasks).named.values():
            if task.queue in served:
                task.warm_up()
        spare_the_collector()
        stop = stop_on_signals()
        followers = following(service) if FOLLOWERS_QUEUE in served else nullcontext()
        with reporting(service, queues), followers:
            keep_working(service, served, stop)
    else:
        service.close()
        supervise(worker_children(settings))
