"""Holding an export against what the register proves: its own period, and players' inclusions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from zole.codec import Json
from zole_service.features.audit.period_proof import BadProofError, PeriodProof, hashes
from zole_service.features.audit.reading import Line, as_first_written, is_of_the_register
from zole_service.features.audit.reports import Registered
from zole_service.features.audit.trust import Trust
from zole_service.features.register.checkpoints import Checkpoint
from zole_service.features.register.entries import Entry, leaf_of
from zole_service.features.register.merkle import root_from_proof
from zole_service.lifecycle import Disagreement


class RegistrationCheck:
    """Pass the export through `events`, and then ask for the `findings`.

    `held` is a checkpoint that the auditor got for themselves. Every proof must agree with it.
    """

    def __init__(self, trust: Trust, inclusions: Sequence[Json], held: Checkpoint | None) -> None:
        self._trust, self._held = trust, held
        self._found: list[Registered | Disagreement] = []
        self._unmet: dict[str, dict[int, str]] = defaultdict(dict)  # By table: each seq's hash.
        self._tables: dict[str, None] = {}
        self._period: PeriodProof | None = None
        self._has_period = False
        for inclusion in inclusions:
            with self._checking("The inclusion proof"):
                self._include(as_first_written(inclusion))

    def events(self, lines: Iterable[Line]) -> Iterator[Line]:
        for line in lines:
            if is_of_the_register(line.event):
                with self._checking("The proof of the period"):
                    self._take(line._replace(event=as_first_written(line.event)))
                continue
            if self._unmet or self._has_period:
                self._note_line(line)
            yield line

    def findings(self) -> Iterator[Registered | Disagreement]:
        with self._checking("The proof of the period"):
            self._finish_period()
        if self._held and not self._found:
            self._disagree("The file has no proof from the register to check against a checkpoint.")
        for table, unmet in self._unmet.items():
            if unmet and table in self._tables:
                self._disagree(
                    f"The file lacks its event {min(unmet)} as it was registered.", table
                )
            elif unmet:
                self._disagree("It is in the register, and has been left out of the file.", table)
        for table in self._tables if self._has_period else ():
            if table not in self._unmet:
                self._disagree("It is in the file, and has no entry in the period.", table)
        faults = [each for each in self._found if isinstance(each, Disagreement)]
        yield from faults or self._found

    def _note_line(self, line: Line) -> None:
        table, seq = line.event.get("table"), as_first_written(line.event.get("seq"))
        if type(table) is not str or type(seq) is not int:
            return
        self._tables[table] = None
        if (unmet := self._unmet.get(table)) and unmet.get(seq) == line.event.get("hash"):
            unmet.pop(seq, None)
        if unmet and (proof := line.proof):
            for later in unmet.keys() & range(2, proof.report.events + 1):
                self._note_line(proof.line(later))

    def _include(self, inclusion: Json) -> None:
        entry, checkpoint = inclusion["entry"], Checkpoint.parse(inclusion["checkpoint"])
        proof = hashes(inclusion["proof"])
        if (
            root_from_proof(leaf_of(entry), entry["index"], checkpoint.size, proof)
            != checkpoint.root
        ):
            raise BadProofError("it does not lead to the checkpoint's root")
        if not self._expect(entry):
            raise BadProofError("its entry is not made from a table's event")
        claim = f"Table {entry['table']} is in the register up to seq {entry['seq']}"
        self._conclude(claim, checkpoint, {checkpoint.size: checkpoint.root})

    def _take(self, line: Line) -> None:
        if line.flaw:
            raise BadProofError(line.flaw)
        if line.event["register"] == "period":
            self._finish_period()
            self._has_period = True
            self._period = PeriodProof(line.event, [self._held.size] if self._held else [])
        elif not self._has_period:
            self._has_period = True
            raise BadProofError("its first line is missing")
        elif self._period and self._period.add(entry := line.event["entry"]):
            self._expect(entry)

    def _finish_period(self) -> None:
        if (period := self._period) is not None:
            self._period = None
            period.finish()
            self._conclude(f"No table is left out, {period}", period.checkpoint, period.roots)

    def _expect(self, entry: Entry) -> bool:
        if is_of_a_table := entry.get("source") == "table":
            self._unmet[str(entry["table"])][int(entry["seq"])] = entry["head"]
        return bool(is_of_a_table)

    def _conclude(self, claim: str, checkpoint: Checkpoint, roots: dict[int, bytes]) -> None:
        held, doubt = self._held, None
        if held and roots.get(held.size, held.root) != held.root:
            whose = "" if held.origin == checkpoint.origin else ", which is of another log"
            raise BadProofError(f"it contradicts the checkpoint that you gave{whose}")
        if held and held.size not in roots:
            doubt = (
                f"it is not tied to your checkpoint, of size {held.size}. Ask for an export with "
                f"--tree-size {held.size}, or compare the two checkpoints with `zole audit watch`"
            )
        try:
            if checkpoint.signer(self._trust.checkpoint_keys) is None:
                doubt = "its checkpoint is signed by a key that is not trusted"
        except ValueError:
            raise BadProofError("its checkpoint's signature is false") from None
        self._found.append(Registered(claim, checkpoint.size, doubt))

    @contextmanager
    def _checking(self, what: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            cause = error if isinstance(error, BadProofError) else "it is malformed or incomplete"
            self._disagree(f"{what} does not hold: {cause}.")
            self._period = None

    def _disagree(self, detail: str, table: str | None = None) -> None:
        self._found.append(Disagreement("register", detail, table and table[:40]))
