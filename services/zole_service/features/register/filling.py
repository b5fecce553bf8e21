"""Entering events in the register, each once. Any number of processes may do so at a time.

Each history has a mark, which moves in the same step as its entries are appended. So an event that
is offered again is passed over, and of two processes that offer the same one only one stores it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from zole.codec import Json
from zole_service.eventstore.envelope import Commit, History
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.outbox import Outbox
from zole_service.features.register.head import RegisterHead
from zole_service.features.register.register import Register
from zole_service.features.register.sources import Sources

FOLLOWER_NAME = "register"
_ENTRIES_AN_APPEND = 500
_HISTORIES_A_STEP = 50


class Filler:
    """Enters new commits for the follower, and older events in a backfill."""

    def __init__(self, register: Register, sources: Sources, outbox: Outbox) -> None:
        self._register, self._sources, self._outbox = register, sources, outbox
        self._steps: Iterator[bool] | None = None

    def enter_commits(self, commits: list[Commit]) -> None:
        by_history: dict[History, list[Commit]] = defaultdict(list)
        for commit in commits:
            by_history[History(commit.format.kind, commit.id)].append(commit)
        for error in self._enter(by_history).values():
            raise error

    def enter_histories(self, histories: Iterable[History]) -> None:
        """Enter all that these have gained. One that cannot be read is left to the follower."""
        if unreadable := self._enter(dict.fromkeys(histories, ())):
            self._outbox.set_aside(FOLLOWER_NAME, dict.fromkeys(unreadable, 0), failed=True)

    def needs_backfill(self) -> bool:
        """Whether it may lack events from before an upgrade or a break, which no outbox holds."""
        return not self._sources.all.keys() <= set(self._register.head().caught_up)

    def backfill(self) -> bool:
        """Enter the older events of a few histories. Returns whether there is more to do."""
        # Taken out while it runs, since a failure ends a generator and threads cannot share one.
        steps, self._steps = self._steps or self._backfill_steps(self._register.head()), None
        if next(steps, False):
            self._steps = steps
        return self.needs_backfill()

    def _backfill_steps(self, began: RegisterHead) -> Iterator[bool]:
        for kind, drafter in self._sources.all.items():
            if kind not in began.caught_up:
                ids = iter(drafter.ids())
                while some := list(islice(ids, _HISTORIES_A_STEP)):
                    self.enter_histories(History(kind, id) for id in some)
                    if len(some) == _HISTORIES_A_STEP:
                        yield True
                self._register.note_caught_up(kind, began)

    def _enter(self, offered: Mapping[History, Sequence[Commit]]) -> dict[History, Exception]:
        """Returns the histories that could not be read to their end, each with its error."""
        waiting = list(offered)
        unfinished: list[History] = []
        unreadable: dict[History, Exception] = {}

        def next_batch(head: RegisterHead) -> list[Json]:
            nonlocal unfinished
            unfinished = []
            marks, batch = self._register.store.marks(waiting), []
            for done, history in enumerate(waiting):
                seq = marks[history].seq if history in marks else 0
                try:
                    for drafts in self._drafts(head, history, seq, offered[history]):
                        batch += drafts
                        if len(batch) >= _ENTRIES_AN_APPEND:
                            unfinished = waiting[done:]
                            return batch
                except UNREADABLE as error:
                    unreadable[history] = error
            return batch

        while waiting:
            self._register.book(next_batch)
            waiting = unfinished
        return unreadable

    def _drafts(
        self, head: RegisterHead, history: History, after: int, commits: Sequence[Commit]
    ) -> Iterator[list[Json]]:
        """From the outbox's commits if no earlier one can be missing, or else from the history."""
        drafter = self._sources.all[history.kind]
        if commits and (commits[0].first_seq == 1 or after) and history.kind in head.caught_up:
            return drafter.drafts_of(commits, after)
        return drafter.drafts(history.id, after)
