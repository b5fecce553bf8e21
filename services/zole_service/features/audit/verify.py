"""Verifying histories line by line, keeping only a short hash of each deal. It needs no store."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from zole.events import CardPlayed, TableClosed, TrickTaken, TurnStarted
from zole_service.eventstore.envelope import Head
from zole_service.features.audit.chain import check_link
from zole_service.features.audit.fairness import Fairness
from zole_service.features.audit.judging import Judge, Observer
from zole_service.features.audit.reading import Line, parse_line
from zole_service.features.audit.reports import Caveat, Fault, Report, UnreadableError, UnsoundError
from zole_service.features.audit.signatures import SignatureCheck
from zole_service.features.audit.trust import Trust

_KEPT_BYTES = 16
# Most events are these, which are never sealed or signed.
_ROUTINE = frozenset({CardPlayed, TurnStarted, TrickTaken})


class ForkCheck:
    """Compares one history's signed events with those that its table has had in this file.

    `known` has a short hash of each, and grows. A copy, or an earlier export, is no fork.
    """

    def __init__(self, known: bytearray) -> None:
        self._known, self._read = known, 0

    def check(self, signed: Head) -> None:
        hash = bytes.fromhex(signed.hash)[:_KEPT_BYTES]
        if self._read == len(self._known):
            self._known += hash
        elif self._known[self._read : self._read + _KEPT_BYTES] != hash:
            reason = "it is a fork: another signed history of this table comes earlier in the file"
            raise UnsoundError(signed.seq, reason)
        self._read += _KEPT_BYTES


class Verifier:
    """One table's verification. After the first fault it ignores whatever else it is given."""

    def __init__(
        self,
        table: str,
        trust: Trust,
        observer: Observer | None = None,
        forks: ForkCheck | None = None,
    ) -> None:
        self.table = table
        self.closed = False
        self.fault: Fault | None = None
        self._head = Head()
        self._judge = Judge(observer)
        self._signatures = SignatureCheck(table, trust)
        self._has_receipts = table in trust.receipts
        self._fairness, self._forks = Fairness(), forks

    @property
    def next_seq(self) -> int:
        return self._head.seq + 1

    def take(self, line: Line) -> None:
        if self.fault is not None:
            return
        try:
            if self.closed or (self._head.seq > 1 and line.event.get("seq") == 1):
                raise UnsoundError(self.next_seq, self._why_misplaced(line))
            link = check_link(line, self.table, self._head)
            self._judge.add_link(link)
            routine = type(link.event) in _ROUTINE
            if not routine:
                self._fairness.note(link)
            if not routine or self._has_receipts:
                self._signatures.check(link)
            if self._forks and link.content.signature is not None:
                self._forks.check(link.head)
        except UnsoundError as error:
            self.reject(error.seq, error.reason)
        else:
            self._head = link.head
            self.closed = type(link.event) is TableClosed

    def reject(self, seq: int, reason: str) -> None:
        """Record a fault, unless the command that is still being heard has an earlier one."""
        try:
            self._judge.finish()
        except UnsoundError as earlier:
            if earlier.seq <= seq:
                seq, reason = earlier.seq, earlier.reason
        self.fault = self.fault or Fault(seq, reason)

    def finish(self) -> Report:
        try:
            if self.fault is None:
                self._judge.finish()
                self._signatures.finish(self._head.seq)
        except UnsoundError as error:
            self.reject(error.seq, error.reason)
        return Report(
            table=self.table,
            events=self._head.seq,
            deals=self._fairness.deals_finished,
            head=self._head.hash if self._head.seq else None,
            closed=self.closed,
            signed_through=self._signatures.signed_through,
            chain_only_from=self._judge.stopped_at,
            fault=self.fault,
            caveats=() if self.fault else tuple(self._caveats()),
            shuffles=() if self.fault else self._fairness.shuffles(),
        )

    def _why_misplaced(self, line: Line) -> str:
        again = "a second history of this table begins here, which is a fork or a copy"
        if not self.closed:
            return again
        return "it comes after the table's close" + (
            f": {again}" if line.event.get("seq") == 1 else ""
        )

    def _caveats(self) -> Iterator[Caveat]:
        if not self.closed:
            unsigned = self._signatures.signed_through + 1
            detail = "It has no close, so later events may be missing."
            if unsigned <= self._head.seq:
                detail += f" No trusted signature covers the events from seq {unsigned}."
            yield Caveat("no_close", detail)
        if (seq := self._judge.stopped_at) is not None:
            detail = (
                f"From seq {seq} only the chain was checked, not the rules: "
                "what they depend on is still sealed, or lies past the end."
            )
            yield Caveat("chain_only", detail)
        yield from self._signatures.caveats()
        yield from self._fairness.caveats()


class _Verified(Verifier):
    """Stands for a closed table that another process found sound. Any further line is a fault."""

    def __init__(self, report: Report, trust: Trust) -> None:
        super().__init__(report.table, trust)
        self._report = report
        self.closed, self._head = True, Head(report.events)

    def finish(self) -> Report:
        return (
            self._report._replace(fault=self.fault, caveats=(), shuffles=())
            if self.fault
            else self._report
        )


def verify_tables(
    lines: Iterable[Line], trust: Trust, observe: Callable[[str], Observer | None] | None = None
) -> Iterator[Report]:
    """A report for each table of an export, and for each table that only a receipt tells of."""
    verifier: Verifier | None = None
    unmet = set(trust.receipts)
    signed: dict[str, bytearray] = defaultdict(bytearray)
    try:
        for line in lines:
            table = line.event.get("table")
            if verifier is None or (table != verifier.table and _may_end(verifier, line)):
                if verifier is not None:
                    yield verifier.finish()
                name = str(table)[:40]
                unmet.discard(name)
                observer = observe(name) if observe else None
                if line.proof and observer is None and not signed[name]:
                    verifier = _Verified(line.proof.report, trust)
                    signed[name] += line.proof.signed
                    continue
                verifier = Verifier(name, trust, observer, ForkCheck(signed[name]))
            if line.proof:  # It does not cover an observer, or another history of the table.
                for number, text in line.proof.texts:
                    verifier.take(parse_line(number, text))
            else:
                verifier.take(line)
    except UnreadableError:
        if verifier is not None and (verifier.fault or verifier.closed):
            yield verifier.finish()
        raise
    if verifier is not None:
        yield verifier.finish()
    for name in sorted(unmet):
        yield missing_table(name)


def missing_table(table: str) -> Report:
    return Report(table, fault=Fault(1, "a receipt is for this table, but it has no events here"))


def _may_end(verifier: Verifier, next_line: Line) -> bool:
    return verifier.closed or next_line.event.get("seq") == 1
