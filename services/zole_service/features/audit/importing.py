"""Importing closed tables. Nothing of a table reaches the store until all of it is proved."""

import marshal
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Literal, NamedTuple, TypeAlias

from zole.codec import Json
from zole.state import Table
from zole.terms import Actor
from zole_service.eventstore.chains import Entry
from zole_service.eventstore.envelope import GENESIS, Commit
from zole_service.eventstore.errors import ArchiveUnavailableError, DamagedHistoryError
from zole_service.eventstore.imports import store_whole
from zole_service.eventstore.repository import Repository, repositories
from zole_service.eventstore.snapshots import Snapshot
from zole_service.eventstore.streams import Streams
from zole_service.feature_list import Features
from zole_service.features.audit.chain import Link
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.judging import Observer
from zole_service.features.audit.reading import Line
from zole_service.features.audit.reports import Report
from zole_service.features.audit.spanning import spanning_verifiers, verify_export
from zole_service.features.audit.trust import Trust
from zole_service.features.tables.event_format import TABLE_EVENTS
from zole_service.problems import ProblemError
from zole_service.redis import layout

Outcome: TypeAlias = Literal["imported", "unchanged", "refused"]
_IN_MEMORY_BYTES = 1024 * 1024


class Imported(NamedTuple):
    table: str
    outcome: Outcome
    events: int
    reason: str | None = None
    kind: str = "table"

    def as_json(self) -> Json:
        return {
            self.kind: self.table,
            "outcome": self.outcome,
            "events": self.events,
            "reason": self.reason,
        }


class _Spool:
    """One table's entries, kept aside while the rest of it is being verified."""

    def __init__(self, file: IO[bytes], streams: Streams) -> None:
        self._file, self._streams = file, streams
        self._table, self._count = "", 0
        self.end: Snapshot | None = None
        self.keys: set[str] = set()

    def start(self, table: str) -> Observer:
        self._file.seek(0)
        self._file.truncate()
        self._table, self._count, self.end, self.keys = table, 0, None, set()
        return self._add

    def entries(self) -> Iterator[Entry]:
        self._file.seek(0)
        return (Entry(*marshal.load(self._file)) for _ in range(self._count))

    def _add(self, links: list[Link], after: Table) -> None:
        prev, last = self.end.head.hash if self.end else GENESIS, links[-1]
        contents = [link.content for link in links]
        entry = self._streams.pack(
            Commit(TABLE_EVENTS, self._table, prev, last.head, last.by, contents)
        )
        self._file.write(marshal.dumps(tuple(entry)))
        self._count += 1
        self.end = Snapshot(after, last.head)
        self.keys.update(content.signature["key"] for content in contents if content.signature)


def import_tables(
    env: AuditEnv, lines: Iterable[Line], public_keys: Iterable[str], operator: Actor
) -> Iterator[Imported]:
    """The service's own keys are trusted, and those given. Each table stands or falls alone."""
    own = [key.public_key for key in env.keyring.public_keys]
    trust = Trust([*own, *public_keys])
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as file:
        spool = _Spool(file, env.tables.streams)
        verifiers = {verifier.kind: verifier for verifier in spanning_verifiers(trust)}
        for report in verify_export(lines, trust, list(verifiers.values()), spool.start):
            if report.verdict == "proved" and report.kind in verifiers:
                commits, state = verifiers[report.kind].history(report.table)
                entries = map(_repository(env, report).streams.pack, commits)
                keys = {x.signature["key"] for c in commits for x in c.contents if x.signature}
                foreign = {trust.public_keys[key] for key in keys}.difference(own)
                end = Snapshot(state, commits[-1].head)
                yield _store(env, report, entries, end, foreign, operator)
            elif report.verdict != "proved" or spool.end is None:
                yield _refused(report, why_unproved(report))
            elif not all(layout.is_id(s.player) for s in spool.end.state.seats if s.player):
                yield _refused(report, "Its players' ids are not of the form that Zole gives.")
            else:
                foreign = {trust.public_keys[key] for key in spool.keys}.difference(own)
                yield _store(env, report, spool.entries(), spool.end, foreign, operator)


def _repository(env: AuditEnv, report: Report) -> Repository[Any, Any]:
    kinds = repositories(env.parts.get(Features))
    return env.parts.get(next(kind for kind in kinds if kind.aggregate.keys.kind == report.kind))


def _store(
    env: AuditEnv,
    report: Report,
    entries: Iterator[Entry],
    end: Snapshot,
    foreign_keys: set[str],
    operator: Actor,
) -> Imported:
    table = report.table
    met = _compare_with_stored(env, report)
    if met is None or met.outcome == "unchanged":
        for key in foreign_keys:
            env.imported_keys.add(key)
    if met is None:
        keys = sorted(foreign_keys)
        details = {report.kind: table, "head": report.head, "public_keys": keys}
        env.log.record(operator, f"import_{report.kind}", **details)
        if not store_whole(_repository(env, report), table, entries, end):
            met = _compare_with_stored(env, report) or _refused(report, "Its id is in use here.")
    return met or Imported(table, "imported", report.events, kind=report.kind)


def _compare_with_stored(env: AuditEnv, report: Report) -> Imported | None:
    try:
        head = _repository(env, report).load(report.table).head
    except DamagedHistoryError as error:
        return _refused(report, f"The stored history is damaged at seq {error.seq}.")
    except ArchiveUnavailableError as error:
        return _refused(report, error.detail)
    except ProblemError as problem:
        if problem.code == f"{report.kind}_not_found":
            return None
        raise
    if head.hash == report.head:
        return Imported(report.table, "unchanged", report.events, kind=report.kind)
    stored = f"It differs from the stored history, which ends at seq {head.seq} in {head.hash}."
    cure = "If a restore lost its ending, see `zole audit recover`."
    return _refused(report, f"{stored} {cure}" if report.kind == "table" else stored)


def why_unproved(report: Report) -> str:
    if report.fault:
        return f"It is not sound at seq {report.fault.seq}: {report.fault.reason}."
    if not report.closed:
        return "It has no close, and only closed tables are imported."
    return " ".join(doubt.detail for doubt in report.doubts)


def _refused(report: Report, reason: str) -> Imported:
    return Imported(report.table, "refused", report.events, reason, report.kind)
