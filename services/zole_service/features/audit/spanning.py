"""Verifying exports that hold, besides tables, a history that spans them, such as a tournament's.

A feature takes part with a subclass of `SpanningVerifier` in its module `verifier`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ClassVar

from zole.state import Table
from zole_service.app import FEATURES
from zole_service.eventstore.envelope import Commit
from zole_service.features.audit.chain import Link
from zole_service.features.audit.judging import Observer
from zole_service.features.audit.reading import Line
from zole_service.features.audit.reports import Report
from zole_service.features.audit.trust import Trust
from zole_service.features.audit.verify import verify_tables


class SpanningVerifier(ABC):
    """Checks one export's histories of one `kind`. Each comes before the tables that it spans."""

    kind: ClassVar[str]

    def __init__(self, trust: Trust) -> None:
        self.trust = trust

    @abstractmethod
    def take(self, line: Line) -> None:
        """The next line of this kind."""

    @abstractmethod
    def observer_of(self, table: str) -> Observer | None:
        """What to give this table's commands to, if one of the histories spans it."""

    @abstractmethod
    def note(self, table: Report) -> None:
        """A table's own verdict."""

    @abstractmethod
    def finish(self) -> Iterator[Report]:
        """A report for each history."""

    @abstractmethod
    def history(self, id: str) -> tuple[list[Commit], object]:
        """The commits of a history that was proved, and its last state."""


def spanning_verifiers(trust: Trust) -> list[SpanningVerifier]:
    return [kind(trust) for kind in FEATURES.subclasses("verifiers", SpanningVerifier)]


def verify_export(
    lines: Iterable[Line],
    trust: Trust,
    verifiers: Sequence[SpanningVerifier],
    observe: Callable[[str], Observer] | None = None,
) -> Iterator[Report]:
    """A report for each table, and then one for each history that spans tables."""

    def lines_of_tables() -> Iterator[Line]:
        for line in lines:
            if "table" not in line.event and (
                own := next((each for each in verifiers if each.kind in line.event), None)
            ):
                own.take(line)
            else:
                yield line

    def observer_of(table: str) -> Observer | None:
        found = [observe(table) if observe else None, *(v.observer_of(table) for v in verifiers)]
        observers = [observer for observer in found if observer]

        def tell_all(links: list[Link], state: Table) -> None:
            for observer in observers:
                observer(links, state)

        return tell_all if observers else None

    for report in verify_tables(lines_of_tables(), trust, observer_of):
        for verifier in verifiers:
            verifier.note(report)
        yield report
    for verifier in verifiers:
        yield from verifier.finish()
