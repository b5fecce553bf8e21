"""The register as other features read it: by index, by period, and by player."""

import secrets
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import structlog

from zole.codec import Json
from zole.instants import Instant
from zole_service.eventstore.envelope import History
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.schedule import Schedule
from zole_service.features.register.entries import (
    BREAK,
    LOG_STARTED,
    DamagedRegisterError,
    Entry,
    booked_at,
    origin_of,
)
from zole_service.features.register.head import CURSOR_STEP, RegisterHead
from zole_service.features.register.last_seen import LastSeen
from zole_service.features.register.logs import declare_log, keys_of_logs
from zole_service.features.register.merkle import subtrees
from zole_service.features.register.store import RegisterStore, Stored
from zole_service.problems import ProblemError
from zole_service.redis.now import Now
from zole_service.retries import retry

# So that every cursor fits a double.
_MOST_OFFSETS = 2**53 // CURSOR_STEP - 1
_BACKFILL_TASK, _BACKFILL_ID = "backfill_register", "0" * 20  # See `tasks.py`.

_log = structlog.get_logger()


class Period(NamedTuple):
    """The entries from index `start` up to `stop`. If it is `final`, it will never gain any."""

    start: int
    stop: int
    final: bool


class Register:
    def __init__(
        self,
        store: RegisterStore,
        last_seen: LastSeen,
        schedule: Schedule,
        now: Now,
        keyring: Keyring,
    ) -> None:
        self.store, self._last_seen, self._schedule, self._now = store, last_seen, schedule, now
        self._keyring = keyring

    def head(self) -> RegisterHead:
        """Where it ends. If entries that were seen here are gone, that is declared first."""
        return self._load().head

    def head_to_sign(self, *, is_key_new: bool = False) -> RegisterHead:
        """Where it ends, in a log that the register's key may sign. One is started if need be.

        `is_key_new` says that the key was just made, so it replaces even one that is unknown here.
        """
        if self.store.is_being_restored():
            raise DamagedRegisterError("its restore has not finished")

        def attempt() -> RegisterHead | None:
            stored = self._load()
            head = stored.head
            if (reason := self._why_log_must_end(head, is_key_new)) is None:
                return head
            draft = {"type": LOG_STARTED, "reason": reason, "kept": head.size}
            self._append(stored, [draft | declare_log(self._keyring, head)], head)
            return None

        return retry(attempt, "register")

    def entries(self, start: int = 0, stop: int | None = None) -> Iterator[Entry]:
        """From index `start` up to `stop`, or to the present end."""
        return self.store.entries(start, self.head().size if stop is None else stop)

    def entries_of(self, player: str, start: int = 0, stop: int | None = None) -> Iterator[Entry]:
        """Of those entries, the ones that move this player's chips. No others are read."""
        return self.store.entries_of(player, start, self.head().size if stop is None else stop)

    def latest_of(self, history: History) -> Entry | None:
        mark = self.store.marks([history]).get(history)
        if mark is None:
            return None
        entry = self.store.entry(mark.entry)
        if (origin := origin_of(entry)) is None or origin.history != history:
            raise DamagedRegisterError(f"its mark of {history} names another's entry")
        return entry

    def period(self, since: Instant | None = None, until: Instant | None = None) -> Period:
        """The entries booked from `since`, included, to `until`, not included.

        A period that has ended is closed first, so that it stays final whatever clocks do.
        """
        stored = self._load()
        is_over = until is not None and until <= max(stored.closed, stored.head.booked_at)
        if until is not None and not is_over and until <= self._now():
            self.store.close_books(until)
            stored, is_over = self._load(), True
        size = stored.head.size
        start = 0 if since is None else self._first_from(since, size)
        stop = size if until is None else self._first_from(until, size)
        return Period(start, max(start, stop), is_over)

    def book(self, drafts: Callable[[RegisterHead], Sequence[Json]]) -> None:
        """Append what is given for the latest head. It is asked again if another got in first."""

        def attempt() -> bool | None:
            stored = self._load()
            given = drafts(stored.head)
            return not given or self._append(stored, given, stored.head) or None

        retry(attempt, "register")

    def schedule_backfill(self) -> None:
        """Have a worker look through all histories for events that are not entered."""
        now = self._now()
        self._schedule.wake(_BACKFILL_TASK, {_BACKFILL_ID: now}, now)

    def is_backfilling(self) -> bool:
        return self._schedule.is_pending(_BACKFILL_ID, _BACKFILL_TASK)

    def note_caught_up(self, kind: str, began: RegisterHead) -> None:
        """Record that a source's older events are in, unless there has been a break meanwhile."""

        def attempt() -> bool | None:
            stored = self._load()
            head = stored.head
            if head.breaks != began.breaks or kind in head.caught_up:
                return True
            noted = stored._replace(head=head._replace(caught_up=(*head.caught_up, kind)))
            return self._append(noted, [], head) or None

        retry(attempt, "register")

    def declare_restore(self) -> None:
        """Say that whatever followed the present end, before the backup was restored, is lost."""

        def attempt() -> bool | None:
            seen, stored = self._last_seen.read(), self.store.load()
            # The lost store may have had another address, and so another file.
            others = [h for h in self._last_seen.of_every_store() if h.logs == stored.head.logs]
            last = max([stored.head, seen, *others], key=lambda head: (head.booked_at, head.size))
            return self._declare(stored, seen, last, "restore", stored.head.size) or None

        retry(attempt, "register")

    def undeclared_loss(self) -> int | None:
        """If entries that were seen here are gone, how many are left. It only reads."""
        return self._entries_kept(self._last_seen.read(), self.store.load().head)

    def _load(self) -> Stored:
        def attempt() -> Stored | None:
            # In this order, so that a sound store is never behind what was seen.
            seen, stored = self._last_seen.read(), self.store.load()
            if not stored.head.size:
                longest = max([seen, *self._last_seen.of_every_store()], key=lambda h: h.size)
                if longest.size:
                    # Refused if the first entries have been booked since the store was read.
                    self._declare(stored, longest, longest, "entries_lost", 0)
                    return None
            if stored.head == seen:
                return stored
            if (kept := self._entries_kept(seen, stored.head)) is None:
                # A head is used only once it is kept, or two that disagree could both be signed.
                return stored if self._last_seen.advance(seen, stored.head) else None
            self._declare(stored, seen, seen, "entries_lost", kept)
            return None

        return retry(attempt, "register")

    def _why_log_must_end(self, head: RegisterHead, is_key_new: bool) -> str | None:
        of_log = keys_of_logs(self._keyring, head)[-1].public_key.hex()
        in_use, *replaced = (key.public_key for key in self._keyring.register_public_keys)
        if of_log != in_use:
            if is_key_new or of_log in replaced:
                return "key_replaced"
            detail = (
                "The register's key was replaced, and this host's keys.json lacks the new one. The "
                "operator must copy that file here, or run `zole keys replace-register-key` again."
            )
            raise ProblemError(503, "register_key_missing", detail)
        # In format 2 a log went on after a break, and so may have contradicted itself.
        return "upgrade" if head.breaks and not head.logs and self.store.is_migrated() else None

    def _entries_kept(self, seen: RegisterHead, head: RegisterHead) -> int | None:
        """How many entries are surely as they were. None if all are, or if a break says so."""
        last = head.breaks[-1] if head.breaks else None
        if last and last not in seen.breaks and last.booked_at >= seen.booked_at:
            return None
        if seen.size == 0 or (seen.size, seen.edge) == (head.size, head.edge):
            return None
        if head.size < seen.size and head.booked_at <= seen.booked_at:
            # Nothing has been booked since the loss, so it is as it was, up to any other break.
            return min([head.size, *(each.kept for each in {*seen.breaks} ^ {*head.breaks})])
        tree = self.store.tree(head.size)
        root_then, root_now = tree.roots(min(seen.size, head.size))
        if root_now != head.root:
            raise DamagedRegisterError("its tiles do not give its root")
        if root_then == seen.root:
            return None
        return next(
            subtree.start
            for subtree, hash in zip(subtrees(0, seen.size), seen.frontier().hashes, strict=True)
            if subtree.start + 2**subtree.height > head.size or tree.hash_of(subtree) != hash
        )

    def _declare(
        self,
        stored: Stored,
        seen: RegisterHead,
        last: RegisterHead,
        reason: Literal["restore", "entries_lost"],
        kept: int,
    ) -> bool:
        """Book a break. `last` is the latest head that is known of the log that it ends."""
        offset = CURSOR_STEP * (1 + secrets.randbelow(_MOST_OFFSETS))
        draft = {"type": BREAK, "reason": reason, "kept": kept, "cursor_offset": offset}
        draft |= declare_log(self._keyring, last)
        after = stored._replace(closed=max(stored.closed, seen.booked_at))
        if is_declared := self._append(after, [draft], seen):
            _log.warning("register_break_declared", reason=reason, kept=kept, seen=seen.size)
            self.schedule_backfill()
        return is_declared

    def _append(self, after: Stored, drafts: Sequence[Json], seen: RegisterHead) -> bool:
        if (head := self.store.append(after, drafts, self._now())) is not None:
            self._last_seen.advance(seen, head)
        return head is not None

    def _first_from(self, time: Instant, size: int) -> int:
        return bisect_left(range(size), time, key=lambda index: booked_at(self.store.entry(index)))
