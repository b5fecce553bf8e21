"""The operator log: who asked for what. An entry is written before the act that it tells of."""

import getpass
import os
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, NamedTuple

from zole.codec import Json
from zole.instants import Instant
from zole.terms import Actor
from zole_service.eventstore.envelope import Commit, Record
from zole_service.eventstore.errors import DamagedHistoryError
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.tags import position
from zole_service.features.operators.acts import LOG_ID, Act
from zole_service.features.operators.migrations import awaits_migration
from zole_service.features.operators.repository import LogRepository, tag
from zole_service.http.callers import Caller
from zole_service.http.scopes import ALL_SCOPES
from zole_service.problems import ProblemError, StartupError

# A detail that names those other details which go into the feed: numbers, ids and times only.
PUBLISHED = "published"
CORRECTION = "correct_balance"
REVERSAL = "reverse_payments"


class DamagedLogError(ProblemError):
    def __init__(self, seq: int, finding: str) -> None:
        detail = f"Entry {seq} of the operator log {finding}."
        super().__init__(500, "operator_log_damaged", detail)


class LogEntry(NamedTuple):
    seq: int
    at: Instant
    by: Actor
    action: str
    details: Json
    hash: str
    record: Record

    @classmethod
    def of(cls, commit: Commit) -> "LogEntry":
        (record,), (seq, hash, at) = commit.records(), commit.head
        by, action, details = record.event()
        return cls(seq, at, by, action, details, hash, record)

    def line(self) -> Json:
        """The entry as users see it."""
        return self.record.line(unseal=False)


class OperatorLog:
    """Appends to the operator log, and reads it."""

    def __init__(self, repository: LogRepository, keyring: Keyring) -> None:
        self._repository, self._streams, self._keyring = repository, repository.streams, keyring
        self._is_migrated = False

    @property
    def is_migrated(self) -> bool:
        """False for a command that only reads an earlier release's store. It cannot use the log."""
        self._is_migrated = self._is_migrated or not awaits_migration(self._repository.client)
        return self._is_migrated

    def record(self, actor: Actor, action: str, **details: Any) -> LogEntry:
        """Log it durably, or raise. It can be found by the details `table` and `player`."""
        return self.record_once(actor, action, details, lambda: None)

    def record_once(
        self, actor: Actor, action: str, details: Json, earlier: Callable[[], LogEntry | None]
    ) -> LogEntry:
        """As `record`, unless `earlier` finds the entry. No other can come between the two."""
        given = {name: value for name, value in details.items() if value is not None}
        found: LogEntry | None = None

        def act(_: object) -> Act | None:
            nonlocal found
            found = earlier()
            return None if found else Act(actor, action, given)

        with self._access():
            head = self._repository.change(LOG_ID, act, may_be_new=True).head
            return found or self._read(head.seq)

    def command_line_operator(self) -> Actor:
        """The operator who runs a command, told apart by their account on the machine."""
        try:
            account = getpass.getuser()
        except (KeyError, OSError):
            account = str(os.getuid())
        return Actor("operator", self._keyring.mac("command-line", os.fsencode(account)).hex()[:20])

    def command_line_caller(self) -> Caller:
        """Whoever can run a command has the service's keys, and so every scope."""
        return Caller("operator", self.command_line_operator().id, scopes=ALL_SCOPES)

    def entries(
        self,
        after: int = 0,
        *,
        since: Instant | None = None,
        until: Instant | None = None,
        **about: str | int | None,
    ) -> Iterator[LogEntry]:
        """The entries after that `seq`, oldest first. Both ends of the period are included.

        `about` selects by `action`, and by the details `table`, `player`, `request` and `of`. The
        first that is given is looked up in the index, so name the rarest first.
        """
        tags = [tag(name, value) for name, value in about.items() if value is not None]
        with self._access():
            last = self._streams.last_seq(LOG_ID)
            if since is not None:  # Times never go backwards in a history.
                later = range(after + 1, last + 1)
                after += bisect_left(later, since, key=lambda seq: self._read(seq).at)
            if tags:
                tagged = self._repository.tags.find(LOG_ID, tags[0], position(after))
                commits: Iterator[Commit] = (each.commit for each in tagged)
            else:
                commits = self._streams.commits(LOG_ID, last, after)
            for commit in takewhile(lambda each: until is None or each.head.at <= until, commits):
                own = self._repository.aggregate.tags(commit.event(commit.head.seq), commit.head.at)
                if set(tags).issubset(own):
                    yield LogEntry.of(commit)

    def entry(self, seq: int) -> LogEntry | None:
        with self._access():
            (commit,) = self._streams.commits_with(LOG_ID, [seq])
            return commit and LogEntry.of(commit)

    def index_differences(self) -> tuple[set[str], set[str]]:
        """What the index lacks, and what it has that no entry accounts for."""
        with self._access():
            return self._repository.tags.differences(LOG_ID)

    def rebuild_index(self) -> None:
        with self._access():
            self._repository.tags.rebuild(LOG_ID)

    def _read(self, seq: int) -> LogEntry:
        return LogEntry.of(next(self._streams.commits(LOG_ID, seq, seq - 1)))

    @contextmanager
    def _access(self) -> Iterator[None]:
        """Refuse a log that is not migrated, and report damage under the log's own error code."""
        if not self.is_migrated:
            raise StartupError(
                "This command needs the operator log, which is still in an earlier release's "
                "format. Take a backup, and then migrate the store by starting the service or "
                "running `zole rebuild`."
            )
        try:
            yield
        except DamagedHistoryError as error:
            raise DamagedLogError(error.seq, f"cannot be read: {error.finding}") from error
