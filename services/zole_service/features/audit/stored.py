"""Verifying a table where it is stored, and that its snapshot and listings agree with it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zole.codec import Json
from zole.state import Table
from zole_service.eventstore.errors import DamagedHistoryError
from zole_service.eventstore.receipts import Receipt
from zole_service.eventstore.snapshots import Snapshot
from zole_service.features.audit.chain import Link
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import export_lines
from zole_service.features.audit.reading import Line
from zole_service.features.audit.reports import Report
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import Verifier
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.lifecycle import Disagreement
from zole_service.redis import layout
from zole_service.store_format import FORMAT, stored_format

_CARD_OR_SEED = re.compile(r"\b([AKQJT7-9][CSHD]|[0-9a-f]{64})\b")


class Checked(NamedTuple):
    report: Report
    disagreements: list[Disagreement]


def store_trust(
    env: AuditEnv, public_keys: Iterable[str] = (), receipts: Iterable[Receipt] = ()
) -> Trust:
    """The service's own keys, those that its imports were trusted on, and any more."""
    known = env.keyring.public_keys + env.imported_keys.all()
    return Trust([*(key.public_key for key in known), *public_keys], receipts)


def verify_public(env: AuditEnv, loaded: Loaded, trust: Trust) -> Report:
    """What anyone would find in the public export, so no finding can tell of a live card."""
    return _verify(Verifier(loaded.id, trust), export_lines(env, loaded))


def verify_stored(env: AuditEnv, table_id: TableId, trust: Trust) -> Checked:
    """With every sealed part open. Raises the 404 problem if there is no such table."""
    # Read first, so that a table in play cannot have a snapshot that is newer than its history.
    snapshot = _SnapshotCheck(env, table_id)
    verifier = Verifier(table_id, trust, snapshot.observe)
    try:
        loaded = env.tables.load(table_id)
    except DamagedHistoryError as damage:
        return Checked(_veiled(_verify(verifier, _lines_before(env, damage))), [])
    records = env.tables.streams.records(table_id, loaded.head.seq)
    report = _verify(verifier, (record.line(unseal=True) for record in records))
    if report.fault:
        return Checked(report if loaded.table.status == "closed" else _veiled(report), [])
    proved = loaded._replace(state=snapshot.latest or loaded.table)  # Not from a wrong snapshot.
    listings = [*_unlisted(env, loaded), *_wrong_row(env, proved)]
    if listings and stored_format(env.tables.client) != FORMAT:
        listings = []  # Each format has lists of its own, and this store has not been migrated.
    return Checked(report, [*snapshot.disagreements(), *listings])


def _veiled(report: Report) -> Report:
    """A fault can quote sealed parts, and no look at the deal in hand has been logged."""
    fault = report.fault
    return report._replace(
        fault=fault and fault._replace(reason=_CARD_OR_SEED.sub("…", fault.reason))
    )


def _verify(verifier: Verifier, lines: Iterator[Json]) -> Report:
    try:
        for line in lines:
            verifier.take(Line(line))
            if verifier.fault:
                break
    except DamagedHistoryError as damage:
        verifier.reject(verifier.next_seq, f"its storage is damaged ({damage})")
    return verifier.finish()


def _lines_before(env: AuditEnv, damage: DamagedHistoryError) -> Iterator[Json]:
    """Loading starts from a snapshot, so there may be worse before what it met."""
    for record in env.tables.streams.records(damage.id, damage.seq):
        yield record.line(unseal=True)
    raise damage


class _SnapshotCheck:
    def __init__(self, env: AuditEnv, table_id: TableId) -> None:
        self._table_id = table_id
        snapshots = env.tables.streams.snapshots
        self._packed = snapshots.stored(table_id) if layout.is_id(table_id) else None
        self._snapshot = snapshots.unpack(table_id, self._packed)
        self._agrees: bool | None = None
        self.latest: Table | None = None

    def observe(self, links: list[Link], table: Table) -> None:
        self.latest = table
        if self._snapshot and self._snapshot.head.seq == links[-1].head.seq:
            self._agrees = self._snapshot == Snapshot(table, links[-1].head)

    def disagreements(self) -> Iterator[Disagreement]:
        if not self._packed or self._agrees:
            return
        if self._snapshot is None:
            detail = "It is damaged, forged or of another release, and the service ignores it."
        elif self._agrees is None:
            detail = f"It is of seq {self._snapshot.head.seq}, so the history has lost its end."
        else:
            detail = (
                f"It is not the state that the events up to seq {self._snapshot.head.seq} give."
            )
        yield Disagreement("snapshot", detail, self._table_id)


def _unlisted(env: AuditEnv, loaded: Loaded) -> Iterator[Disagreement]:
    members = sorted(env.tables.effects.index_members(loaded.id, loaded.table))
    listed = env.tables.client.zmscore(TABLES.keys.index(layout.shard_of(loaded.id)), members)
    # A table that has moved on meanwhile may be on other lists by now.
    if None in listed and env.tables.load(loaded.id).head == loaded.head:
        missing = members[listed.index(None)].partition("|")[0]
        yield Disagreement("index", f"The list {missing} lacks this table.", loaded.id)


def _wrong_row(env: AuditEnv, loaded: Loaded) -> Iterator[Disagreement]:
    """A row that is absent does no harm: lists then load the table."""
    rows, id = env.tables.rows, loaded.id
    stored, due = rows.stored([id])[id], rows.pack(id, loaded.table, loaded.head.seq) or ""
    if stored not in (None, due.encode()) and env.tables.load(id).head == loaded.head:
        yield Disagreement("row", "What lists show of it is not what its events give.", id)
