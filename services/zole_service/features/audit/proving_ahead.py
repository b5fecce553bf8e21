"""Verifying an export's tables on other cores, a little ahead of the one that reads the file.

The reader cuts the file into runs of lines, each of which is probably a table, without parsing
them. It takes another process's result only for a table that is whole and sound by itself, and
checks everything else as it would alone, so the findings do not depend on the cores.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, starmap

from zole_service.features.audit.reading import Line, NumberedText, Proof, parse_line
from zole_service.features.audit.reports import Report, UnreadableError
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import ForkCheck, Verifier
from zole_service.processes.cores import Children

BATCH = 250_000  # Bytes of memory, or up to the end of a table.
LONGEST_TABLE = 5_000_000  # Bytes: some 10,000 events. The reader verifies a longer one itself.
_LINE_OVERHEAD = 130  # Bytes that a line takes in memory, besides its text.
# However a file was saved again, a table's first and last lines hold these.
_FIRST, _LAST = '"table_created"', '"table_closed"'

_Run = list[NumberedText]


def with_proofs(texts: Iterable[NumberedText], trust: Trust, processes: int) -> Iterator[Line]:
    """The parsed lines. Of a table that has been verified there is only the first, with a proof."""
    texts, size = iter(texts), 0
    # A short file, or one of a single table, starts no process.
    for number, text in texts:
        if processes > 1 and size >= BATCH and _FIRST in text:
            break
        size += len(text) + _LINE_OVERHEAD
        yield parse_line(number, text)
    else:
        return
    prove = partial(_prove_all, trust)
    with Children(processes, prove) as children:
        for batch, results in children.map(prove, _batches(chain([(number, text)], texts))):
            for run, result in zip(batch, results, strict=True):
                if result:
                    yield parse_line(*run[0])._replace(proof=Proof(*result, run))
                else:
                    yield from starmap(parse_line, run)


def _batches(texts: Iterator[NumberedText]) -> Iterator[list[_Run]]:
    """Lists of runs. A run begins at each first event, and wherever the one before is too long."""
    batch: list[_Run] = []
    size = 0
    try:
        for numbered in texts:
            is_first = _FIRST in numbered[1]
            if size >= (BATCH if is_first else BATCH + LONGEST_TABLE):
                yield batch
                batch, size = [], 0
            if is_first or not batch:
                batch.append([])
            batch[-1].append(numbered)
            size += len(numbered[1]) + _LINE_OVERHEAD
    except UnreadableError:
        yield batch
        raise
    yield batch


def _prove_all(trust: Trust, batch: list[_Run]) -> list[tuple[Report, bytes] | None]:
    return [_prove(trust, run) if _LAST in run[-1][1] else None for run in batch]


def _prove(trust: Trust, run: _Run) -> tuple[Report, bytes] | None:
    signed = bytearray()
    try:
        table = str(parse_line(*run[0]).event.get("table"))[:40]
        verifier = Verifier(table, trust, forks=ForkCheck(signed))
        for number, text in run:
            verifier.take(parse_line(number, text))
    except UnreadableError:
        return None
    report = verifier.finish()
    return (report, bytes(signed)) if report.closed and not report.fault else None
