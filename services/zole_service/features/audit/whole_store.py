"""Verifying everything: each table, and all that is kept beside the streams."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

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
from zole_service.processes.cores import Children
from zole_service.redis import layout
from zole_service.redis.scanning import ServerWatch

BATCH = 8  # Tables.


def verify_store(
    env: AuditEnv, trust: Trust, processes: int = 1
) -> Iterator[Report | Disagreement]:
    """It only reads, and play may go on. Tables are found from the streams, not the index."""
    unmet, watch = set(trust.receipts), ServerWatch(env.tables.client)
    ids = env.tables.ids()
    checks = [] if has_only_histories(env) else env.hooks.of(VERIFY)
    to_run = checks
    first = list(islice(ids, BATCH + 1))
    ids = chain(first, ids)
    if processes == 1 or len(first) <= BATCH:  # A small store starts no process.
        for table_id in ids:
            unmet.discard(table_id)
            yield from _verify_table(env, table_id, trust)
    else:
        verify, try_check = partial(_verify_tables, env, trust), partial(_passes, checks)
        with Children(processes, verify, try_check) as children:
            # The checks go first, since they are the longest jobs. Tables fill the other cores.
            passed = [children.submit(try_check, number) for number in range(len(checks))]
            for batch, findings in children.map(verify, iter(lambda: [*islice(ids, BATCH)], [])):
                unmet.difference_update(batch)
                yield from findings
            to_run = [c for c, passes in zip(checks, passed, strict=True) if not passes.result()]
    yield from map(missing_table, sorted(unmet))
    yield from _lost_tables(env)
    for check in to_run:
        for found in check():
            yield found._replace(
                detail=f"{found.detail[:1].upper()}{found.detail[1:].rstrip('.')}."
            )
    watch.check()


def has_only_histories(env: AuditEnv) -> bool:
    """What is kept beside the tables can be checked only once the store is migrated."""
    return not env.log.is_migrated


def _passes(checks: Sequence[Callable[[], Iterable[Disagreement]]], number: int) -> bool:
    """Whether that check finds nothing. The parent runs any other again, and reports as it goes."""
    try:
        return not any(checks[number]())
    except Exception:  # noqa: BLE001  The parent meets it in its turn.
        return False


def _verify_tables(env: AuditEnv, trust: Trust, ids: list[TableId]) -> list[Report | Disagreement]:
    return [found for table_id in ids for found in _verify_table(env, table_id, trust)]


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
