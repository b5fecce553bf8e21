"""`zole serve`"""

import http.client
import socket
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import click

from zole_service.app import Settings
from zole_service.cli.children import worker_children, zole_child
from zole_service.cli.options import with_all_settings
from zole_service.cli.running import start_service
from zole_service.hooks import Hooks
from zole_service.logs import configure_logs
from zole_service.problems import StartupError
from zole_service.processes.child import Child
from zole_service.processes.data_dir import hold
from zole_service.processes.private_redis import private_redis, private_redis_url
from zole_service.processes.supervisor import supervise
from zole_service.redis.connection import store_address
from zole_service.service import Service
from zole_service.settings import ANNOUNCE


@click.command("serve")
@with_all_settings
def command(settings: Settings) -> None:
    """Run everything on this machine: the API, the clock, workers and, with no URL, Redis."""
    configure_logs()
    # The socket outlives any API process, so requests wait through a restart instead of failing.
    with hold(settings.data_dir), _listen(settings) as listener:
        supervise(_children(settings, listener), on_ready=lambda: _announce(settings, listener))


def _children(settings: Settings, listener: socket.socket) -> Iterator[Child]:
    if settings.redis_url is None:
        yield private_redis(settings.data_dir)
    elif store_address(settings).kind == "cluster" and settings.queue_url is None:
        yield private_redis(settings.data_dir)
        settings = replace(settings, queue_url=private_redis_url(settings.data_dir))
    start_service(settings, patience_seconds=3, warn=True).close()
    yield zole_child(settings, "clock", "clock")
    yield from worker_children(settings)
    yield zole_child(
        settings,
        "api",
        "api",
        f"--listener={listener.fileno()}",
        pass_fds=(listener.fileno(),),
        ready=lambda: _is_ready(listener),
    )


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        raise StartupError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from error
    # Connections inherit it, and some arrive before gunicorn is there to set it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _is_ready(listener: socket.socket) -> bool:
    connection = http.client.HTTPConnection(_address(listener), timeout=1)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def _announce(settings: Settings, listener: socket.socket) -> None:

    click.echo(f"Zole is ready at http://{_address(listener)}")
    with closing(Service(settings)) as service:
        for announce in service.get(Hooks).of(ANNOUNCE):
            click.echo(announce())
    click.echo(f"Data is in {settings.data_dir}. Press Ctrl-C to stop.")
