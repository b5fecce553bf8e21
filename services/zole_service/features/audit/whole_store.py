"""Verifying everything: each table, and all that is kept beside the streams."""

from collections.abc import Iterator

from zole_service.app import Service
from zole_service.features.audit.finding import Search, find
from zole_service.features.audit.reports import Disagreement, Report
from zole_service.features.audit.stored import verify_stored
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import missing_table
from zole_service.features.interventions.log_check import verify_log
from zole_service.features.results.checking import disagreements
from zole_service.problems import ProblemError
from zole_service.redis import layout


def verify_store(service: Service, trust: Trust) -> Iterator[Report | Disagreement]:
    """It only reads, and play may go on. Tables are found from the streams, not the index."""
    unmet = set(trust.receipts)
    for table_id in service.streams.table_ids():
        unmet.discard(table_id)
        try:
            report, of_table = verify_stored(service, table_id, trust)
        except ProblemError as problem:
            yield Disagreement("history", f"It cannot be read: {problem.detail}", table_id)
            continue
        yield report
        yield from of_table
    yield from map(missing_table, sorted(unmet))
    yield from _lost_tables(service)
    for found in disagreements(service):
        detail = f"{found.detail[:1].upper()}{found.detail[1:]}."
        yield Disagreement(found.projection, detail, found.table, found.player)
    if fault := verify_log(service).fault:
        yield Disagreement("operator_log", fault)


def _lost_tables(service: Service) -> Iterator[Disagreement]:
    try:
        for _, table_id in find(service, Search()):
            if not layout.is_id(table_id) or not service.redis.exists(layout.stream(table_id)):
                yield Disagreement("history", "The index lists it, but it is gone.", table_id)
    except ValueError:
        yield Disagreement("index", "It holds an entry that the service did not write.")
