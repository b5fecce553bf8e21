"""Loading tables that a list or a projection names, and that may not be there."""

from collections.abc import Iterable, Iterator
from http import HTTPStatus

from zole_service.app import Service
from zole_service.eventstore.archive_files import ArchiveUnavailableError
from zole_service.eventstore.entries import TamperedError
from zole_service.eventstore.repository import Loaded
from zole_service.problems import ProblemError

UNREADABLE = (TamperedError, ArchiveUnavailableError)


def load_if_any(service: Service, table_id: str) -> Loaded | None:
    try:
        return service.tables.load(table_id)
    except ProblemError as problem:
        if problem.status != HTTPStatus.NOT_FOUND:
            raise
        return None


def load_existing(service: Service, table_ids: Iterable[str]) -> Iterator[Loaded]:
    """Those that exist and are sound: one damaged history must not stop work on the others."""
    for table_id in table_ids:
        try:
            loaded = load_if_any(service, table_id)
        except UNREADABLE:
            continue
        if loaded is not None:
            yield loaded
