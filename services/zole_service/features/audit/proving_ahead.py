"""Verifying an export's tables on other cores, a little ahead of the one that reads the file.

The reader stays in charge. It takes a result only for a table that is whole and sound by itself,
and checks everything else as it would alone, so the findings do not depend on the cores.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import orjson

from zole_service.features.audit.forks import ForkCheck
from zole_service.features.audit.reading import Line, Proof
from zole_service.features.audit.reports import UnreadableError
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import Verifier
from zole_service.processes.cores import map_over_cores

BATCH = 500  # Lines, or up to the end of a table.
LONGEST_TABLE = 10_000  # Lines. A longer one is not held in memory, so the reader verifies it.


def with_proofs(lines: Iterable[Line], trust: Trust, processes: int) -> Iterator[Line]:
    """The same lines, with a `proof` on the first of each table that has been verified."""
    lines = iter(lines)
    # A short file, or one of a single table, starts no process.
    for number, line in enumerate(lines):
        if processes > 1 and number >= BATCH and line.event.get("seq") == 1:
            break
        yield line
    else:
        return
    held: deque[list[list[Line]]] = deque()

    def work() -> Iterator[list[bytes]]:
        for batch in _batches(chain([line], lines)):
            held.append(batch)
            yield list(map(_as_text, batch))

    for _, proofs in map_over_cores(partial(_prove_all, trust), work(), processes):
        for run, proof in zip(held.popleft(), proofs, strict=True):
            run[0] = run[0]._replace(proof=proof)
            yield from run


def _batches(lines: Iterator[Line]) -> Iterator[list[list[Line]]]:
    """Lists of runs. A run begins at each first event, and wherever the one before is too long."""
    batch: list[list[Line]] = []
    run: list[Line] = []
    size = 0
    try:
        for line in lines:
            if run and (line.event.get("seq") == 1 or len(run) == LONGEST_TABLE):
                batch.append(run)
                size, run = size + len(run), []
                if size >= BATCH:
                    yield batch
                    batch, size = [], 0
            run.append(line)
    except UnreadableError:
        yield [*batch, run]
        raise
    yield [*batch, run]


def _as_text(run: list[Line]) -> bytes:
    """Nothing, unless it looks like a whole table."""
    is_whole = run[0].event.get("seq") == 1 and run[-1].event.get("type") == "table_closed"
    if not is_whole or any(line.flaw for line in run):
        return b""
    return b"\n".join([orjson.dumps(line.event) for line in run])


def _prove_all(trust: Trust, texts: list[bytes]) -> list[Proof | None]:
    return [_prove(trust, text) if text else None for text in texts]


def _prove(trust: Trust, text: bytes) -> Proof | None:
    lines, signed = [Line(orjson.loads(line)) for line in text.split(b"\n")], bytearray()
    verifier = Verifier(str(lines[0].event.get("table"))[:40], trust, forks=ForkCheck(signed))
    for line in lines:
        verifier.take(line)
    report = verifier.finish()
    return Proof(report, bytes(signed)) if report.closed and not report.fault else None
