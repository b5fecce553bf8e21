"""Entering events in the register, each once. Any number of processes may do so at a time.

Each history has a mark, which moves in the same step as its entries are appended. So an event that
is offered again is passed over, and of two processes that offer the same one only one stores it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import structlog

from zole.codec import Json
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.register.entries import History
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.register import Register
from zole_service.features.register.sources import Sources

_ENTRIES_AN_APPEND = 500
_HISTORIES_A_STEP = 50

_log = structlog.get_logger()


class Filler:
    def __init__(self, register: Register, sources: Sources) -> None:
        self._register, self._sources = register, sources
        self._sweep: Iterator[None] | None = None
        self._unreadable: set[History] = set()

    def enter_commits(self, commits: list[Commit]) -> None:
        by_history: dict[History, list[Commit]] = defaultdict(list)
        for commit in commits:
            by_history[History(commit.format.kind, commit.id)].append(commit)
        self._enter(by_history)

    def enter_histories(self, histories: Iterable[History]) -> RegisterHead:
        """Enter all that these have gained since their marks."""
        return self._enter(dict.fromkeys(histories, ()))

    def enter_the_rest(self) -> bool:
        """Enter what no outbox tells of. True if there is more to do.

        That is the events from before an upgrade or a break, a few at a time.
        """
        head = self._register.head()
        if self._sources.all.keys() <= set(head.caught_up):
            self._sweep = None
            return False
        sweep, self._sweep = (
            self._sweep or self._sweep_all(head),
            None,
        )  # A failure ends a generator.
        for _ in sweep:
            self._sweep = sweep
            break
        return True

    def _sweep_all(self, began: RegisterHead) -> Iterator[None]:
        for kind, drafter in self._sources.all.items():
            if kind not in began.caught_up:
                ids = iter(drafter.ids())
                while some := list(islice(ids, _HISTORIES_A_STEP)):
                    self.enter_histories(History(kind, id) for id in some)
                    yield
                self._register.note_caught_up(kind, began)

    def _enter(self, offered: Mapping[History, Sequence[Commit]]) -> RegisterHead:
        waiting, latest = list(offered), RegisterHead()
        unfinished: list[History] = []

        def next_batch(head: RegisterHead) -> list[Json]:
            nonlocal latest, unfinished
            latest, unfinished = head, []
            marks, batch = self._register.store.marks(waiting), []
            for done, history in enumerate(waiting):
                seq = marks[history].seq if history in marks else 0
                for drafts in self._drafts(head, history, seq, offered[history]):
                    batch += drafts
                    if len(batch) >= _ENTRIES_AN_APPEND:
                        unfinished = waiting[done:]
                        return batch
            return batch

        while waiting:
            self._register.book(next_batch)
            waiting = unfinished
        return latest

    def _drafts(
        self, head: RegisterHead, history: History, after: int, commits: Sequence[Commit]
    ) -> Iterator[list[Json]]:
        """From the outbox's commits if no earlier one can be missing, or else from the history."""
        is_known = history.kind in head.caught_up and history not in self._unreadable
        try:
            if commits and (commits[0].first_seq == 1 or after) and is_known:
                yield from self._sources.all[history.kind].drafts_of(commits, after)
            else:
                yield from self._sources.all[history.kind].drafts(history.id, after)
            self._unreadable.discard(history)
        except UNREADABLE as error:
            if history not in self._unreadable:
                _log.error("history_not_entered", history=str(history), finding=str(error))
            self._unreadable.add(history)
