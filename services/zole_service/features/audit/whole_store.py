"""Verifying everything: each table, and all that is kept beside the streams."""

from collections.abc import Iterator
from itertools import islice

from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.finding import Search, find
from zole_service.features.audit.reports import Report
from zole_service.features.audit.stored import verify_stored
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import missing_table
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId
from zole_service.lifecycle import VERIFY, Disagreement
from zole_service.problems import ProblemError
from zole_service.processes.cores import map_over_cores
from zole_service.redis import layout
from zole_service.redis.scanning import ServerWatch

BATCH = 8  # Tables.


def verify_store(
    env: AuditEnv, trust: Trust, processes: int = 1
) -> Iterator[Report | Disagreement]:
    """It only reads, and play may go on. Tables are found from the streams, not the index."""
    unmet, watch = set(trust.receipts), ServerWatch(env.tables.client)
    for table_ids, findings in _verify_tables(env, trust, processes):
        unmet.difference_update(table_ids)
        yield from findings
    yield from map(missing_table, sorted(unmet))
    yield from _lost_tables(env)
    for verify in env.hooks.of(VERIFY):
        for found in verify():
            yield found._replace(
                detail=f"{found.detail[:1].upper()}{found.detail[1:].rstrip('.')}."
            )
    watch.check()


def _verify_tables(
    env: AuditEnv, trust: Trust, processes: int
) -> Iterator[tuple[list[TableId], list[Report | Disagreement]]]:
    def verify(table_ids: list[TableId]) -> list[Report | Disagreement]:
        return [found for table_id in table_ids for found in _verify_table(env, table_id, trust)]

    ids = env.tables.ids()
    # The first few are done here, so a small store starts no process.
    for table_id in islice(ids, BATCH if processes > 1 else None):
        yield [table_id], verify([table_id])
    if processes > 1:
        yield from map_over_cores(verify, iter(lambda: list(islice(ids, BATCH)), []), processes)


def _verify_table(env: AuditEnv, table_id: TableId, trust: Trust) -> list[Report | Disagreement]:
    try:
        report, of_table = verify_stored(env, table_id, trust)
    except ProblemError as problem:
        return [Disagreement("history", f"It cannot be read: {problem.detail}", table_id)]
    return [report, *of_table]


def _lost_tables(env: AuditEnv) -> Iterator[Disagreement]:
    try:
        for _, table_id in find(env, Search()):
            if not layout.is_id(table_id) or not env.tables.client.exists(
                TABLES.keys.stream(table_id)
            ):
                yield Disagreement("history", "The index lists it, but it is gone.", table_id)
    except ValueError:
        yield Disagreement("index", "It holds an entry that the service did not write.")
