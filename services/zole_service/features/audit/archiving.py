"""Moving old closed tables out of Redis. Stopped at any point, it has lost nothing."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from redis.exceptions import OutOfMemoryError

from zole.instants import Instant
from zole_service.eventstore.archive_files import Stub
from zole_service.eventstore.errors import DamagedHistoryError
from zole_service.eventstore.snapshots import Snapshot
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.reading import read_export
from zole_service.features.audit.reports import UnreadableError
from zole_service.features.audit.stored import store_trust
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import verify_tables
from zole_service.features.register.archiving import BundleArchiver
from zole_service.features.register.merkle import TILE_WIDTH
from zole_service.features.tables import listings
from zole_service.features.tables.event_format import TABLE_EVENTS
from zole_service.features.tables.ids import TableId
from zole_service.problems import ProblemError, StartupError
from zole_service.redis.scanning import ServerWatch
from zole_service.whole_files import make_folder


class Archived(NamedTuple):
    """What became of one table.

    `kept` means left in Redis, and `detail` says why. Otherwise it is the file.
    """

    table: str
    outcome: Literal["archived", "kept"]
    detail: str


def old_tables(env: AuditEnv, closed_by: Instant) -> Iterator[TableId]:
    """Those that are still in Redis, the oldest first."""
    watch = ServerWatch(env.tables.client)
    for at, table_id in env.tables.index.walk(listings.every("closed"), page=500):
        if at > closed_by:
            break
        if not env.tables.streams.is_archived(table_id):
            yield TableId(table_id)
    watch.check()


def archive_tables(env: AuditEnv, closed_by: Instant) -> Iterator[Archived]:
    trust = store_trust(env)
    with _writing_to(env.tables.streams.files.folder):
        for table_id in old_tables(env, closed_by):
            try:
                yield _archive(env, table_id, trust)
            except (DamagedHistoryError, ProblemError) as error:
                yield Archived(table_id, "kept", str(error))


def archive_entries(env: AuditEnv, archiver: BundleArchiver, booked_by: Instant) -> int:
    """Returns how many of the register's entries have moved."""
    with _writing_to(env.tables.streams.files.folder):
        return sum(TILE_WIDTH for _ in archiver.archive(booked_by))


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        with _alone_in(folder):
            yield
    except OSError as error:
        raise StartupError(
            f"Cannot write to the archive folder {folder}: {error.strerror}. "
            "No table has left Redis without its file."
        ) from error


def _archive(env: AuditEnv, table_id: TableId, trust: Trust) -> Archived:
    streams, loaded = env.tables.streams, env.tables.load(table_id)
    if loaded.table.status != "closed":
        return Archived(table_id, "kept", "it is listed as closed and is not: run `zole rebuild`")
    stub = streams.files.write(
        TABLE_EVENTS, table_id, loaded.head, streams.records(table_id, loaded.head.seq)
    )
    path = streams.files.path(stub)
    if doubt := _doubt(env, stub, trust):
        path.unlink()
        return Archived(table_id, "kept", doubt)
    # With its last state at hand, a list of tables reads no files.
    with suppress(OutOfMemoryError):
        streams.snapshots.save(table_id, Snapshot(loaded.table, loaded.head))
    if streams.replace_with_stub(stub) or streams.is_archived(table_id):
        return Archived(table_id, "archived", str(path))
    return Archived(table_id, "kept", "its history changed while it was being archived")


def _doubt(env: AuditEnv, stub: Stub, trust: Trust) -> str | None:
    """Read the file back both ways: as an auditor would, and as the service will."""
    files = env.tables.streams.files
    try:
        with files.path(stub).open("rb") as file:
            report, *others = verify_tables(read_export(file), trust)
        *_, last = (commit.head for commit in files.commits(stub, stub.head.seq))
    except (UnreadableError, DamagedHistoryError) as error:
        return f"its file did not read back ({error})"
    if report.fault:
        return f"it is not sound at seq {report.fault.seq}: {report.fault.reason}"
    if report.doubts:
        return f"it is not proved: {report.doubts[0].detail}"
    if others or report.head != stub.head.hash or last != stub.head:
        return "its file is not the stored history"
    return None


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    make_folder(folder)
    with (folder / ".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StartupError(f"Another `zole audit archive` is writing to {folder}.") from None
        for left_by_a_crash in folder.rglob(".*.part"):
            left_by_a_crash.unlink()
        yield
