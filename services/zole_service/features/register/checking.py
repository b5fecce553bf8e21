"""Holding the store's histories against the register. It only reads, and play may go on."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain, zip_longest
from typing import NamedTuple

from zole.codec import Json
from zole_service.eventstore.envelope import History, canonical
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.outbox import Outbox
from zole_service.features.register.entries import Entry, origin_of
from zole_service.features.register.followers import REGISTER
from zole_service.features.register.register import Register
from zole_service.features.register.sources import Sources
from zole_service.parts import Parts

_ADDED_BY_THE_REGISTER = ("index", "booked_at", "salt")


class Finding(NamedTuple):
    history: History
    detail: str


class _Summary(NamedTuple):
    """Enough of an entry, or of its draft, to tell whether the two agree."""

    seq: int
    digest: bytes

    @classmethod
    def of(cls, seq: int, entry: Json) -> "_Summary":
        draft = {name: value for name, value in entry.items() if name not in _ADDED_BY_THE_REGISTER}
        return cls(seq, sha256(canonical(draft)).digest()[:12])


class HistoryCheck:
    """Give `note` every entry, and then ask for the `findings`."""

    def __init__(self, parts: Parts) -> None:
        self._register, self._sources = parts.get(Register), parts.get(Sources)
        self._outbox = parts.get(Outbox)
        self._entered: dict[History, list[_Summary]] = defaultdict(list)

    def note(self, entry: Entry) -> None:
        if origin := origin_of(entry):
            self._entered[origin.history].append(_Summary.of(origin.seq, entry))

    def findings(self) -> Iterator[Finding]:
        """A history that cannot be read at all is left to its own feature to name."""
        stored = (
            History(kind, id) for kind, each in self._sources.all.items() for id in each.ids()
        )
        unentered: dict[History, int] = {}
        for history in sorted({*stored, *self._entered}):
            try:
                found = self._compare(history)
            except UNREADABLE:
                continue
            if isinstance(found, Finding):
                yield found
            elif found:
                unentered[history] = found
        if unentered:
            yield from self._unregistered(unentered)

    def findings_by_marks(self) -> Iterator[Finding]:
        """What can still be said when the entries cannot be read."""
        for history, mark in self._register.store.all_marks():
            try:
                drafter = self._sources.all.get(history.kind)
                if drafter and next(drafter.drafts(history.id, mark.seq - 1), None) is None:
                    yield Finding(history, f"it lacks event {mark.seq}, which was registered")
            except UNREADABLE:
                continue

    def _compare(self, history: History) -> Finding | int | None:
        """A finding, or else the first `seq` that has no entry yet."""
        entered, drafter = self._entered.get(history, []), self._sources.all[history.kind]
        origins = ((origin_of(d), d) for d in chain.from_iterable(drafter.drafts(history.id)))
        drafts = (_Summary.of(origin.seq, draft) for origin, draft in origins if origin)
        for number, (entry, draft) in enumerate(zip_longest(entered, drafts)):
            if entry is None:
                return int(draft.seq)
            if draft is None:
                state = "cut short" if number else "missing"
                return Finding(
                    history, f"it is {state}: the register has it up to seq {entered[-1].seq}"
                )
            if draft != entry:
                return Finding(
                    history, f"at seq {entry.seq} it is not the history that was registered"
                )
        return None

    def _unregistered(self, unentered: dict[History, int]) -> Iterator[Finding]:
        """In this order, an event that is being entered is seen in the outbox or in the marks."""
        caught_up = self._register.store.load().head.caught_up
        due = self._outbox.owed(REGISTER)
        marks = self._register.store.marks(unentered)
        for history, seq in unentered.items():
            is_entered = history in marks and marks[history].seq >= seq
            if history.kind in caught_up and history not in due and not is_entered:
                yield Finding(history, f"it is unregistered from seq {seq}")
