"""Reaching the store from a command, whether or not `zole serve` is running."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

import click
import redis

from zole_service.app import Settings
from zole_service.eventstore.keyring import KEYS_FILE
from zole_service.problems import StartupError
from zole_service.processes.data_dir import hold
from zole_service.processes.private_redis import private_redis
from zole_service.processes.process_group import ProcessGroup
from zole_service.redis.connection import connect_store
from zole_service.redis.protocol import Client
from zole_service.service import Service, open_service
from zole_service.store_format import stored_format

_PROBE_SECONDS = 0.02


def existing_service(
    settings: Settings, *, may_be_new: bool = False, rotating: bool = False
) -> Service:
    """The service, for as long as the command lasts.

    A mistyped folder does not become a new, empty service, unless the command `may_be_new`.
    """
    opening = _running_or_not(settings, may_be_new=may_be_new, rotating=rotating)
    return click.get_current_context().with_resource(opening)


def service_to_read(settings: Settings, *, least_format: int = 1) -> Service:
    """As `existing_service`, but the store is not migrated, so an earlier release can still use it.

    `least_format` is the first format that holds what the command reads.
    """
    service = click.get_current_context().with_resource(_running_or_not(settings, only_reads=True))
    if (found := stored_format(service.get(Client))) < least_format:
        raise StartupError(
            f"This store has format {found}, which lacks what this command reads. Take a backup, "
            "and then migrate the store by starting the service or running `zole rebuild`."
        )
    return service


def existing_or_first_service(settings: Settings) -> Service:
    """As `existing_service`, but a --redis-url that nothing has started on yet may get its keys."""
    return existing_service(settings, may_be_new=bool(settings.redis_url))


@contextmanager
def _running_or_not(
    settings: Settings,
    *,
    may_be_new: bool = False,
    rotating: bool = False,
    only_reads: bool = False,
) -> Iterator[Service]:
    if not may_be_new:
        _require_keys(settings)
    is_running = settings.redis_url or _answers(settings)
    with (
        nullcontext() if is_running else store_alone(settings),
        closing(
            open_service(settings, for_command=True, rotating=rotating, only_reads=only_reads)
        ) as service,
    ):
        yield service


@contextmanager
def store_alone(settings: Settings) -> Iterator[None]:
    """Keep `zole serve` off the data folder, and run its private Redis if that is the store."""
    with hold(settings.data_dir):
        if settings.redis_url:
            yield
            return
        child = private_redis(settings.data_dir)
        group = ProcessGroup(child)
        try:
            while child.ready and not child.ready():
                if ending := group.ending():
                    advice = child.diagnose() if child.diagnose else ""
                    raise StartupError(f"Redis {ending} before it was ready. {advice}")
                time.sleep(_PROBE_SECONDS)
            yield
        finally:
            group.terminate()
            give_up = time.monotonic() + child.grace_seconds
            while not group.ending() and time.monotonic() < give_up:
                time.sleep(_PROBE_SECONDS)
            group.kill()


def _answers(settings: Settings) -> bool:
    try:
        with closing(connect_store(settings)) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _require_keys(settings: Settings) -> None:
    try:
        (settings.data_dir / KEYS_FILE).stat()
    except OSError as error:
        raise StartupError(
            f"Cannot use {KEYS_FILE} in {settings.data_dir}: {error.strerror}. "
            "Point --data-dir at the service's data folder."
        ) from error
