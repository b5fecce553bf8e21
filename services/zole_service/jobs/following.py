"""Handing the outboxes' commits to the followers, and retrying the histories that they fail on."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

import redis
import structlog

from zole_service.eventstore.envelope import Commit, History
from zole_service.eventstore.errors import UNREADABLE, QuarantinedError, TamperedError
from zole_service.eventstore.followers import Follower, Followers
from zole_service.eventstore.outbox import ALL_SHARDS, Outbox, OutboxEntry, SetAside
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.metrics import FOLLOWED_COMMITS
from zole_service.parts import Parts
from zole_service.problems import ProblemError
from zole_service.redis import layout

_RETRIES_A_STEP = 32

_log = structlog.get_logger()


class Dispatcher:
    """Runs every follower on one read of the outboxes.

    It keeps no state. Two may work on one shard at once, which only repeats work.
    """

    def __init__(
        self, parts: Parts, features: Features, followers: Followers, outbox: Outbox
    ) -> None:
        self._parts, self._followers, self._outbox = parts, followers, outbox
        self._streams = {
            kind.aggregate.keys.kind: parts.get(kind).streams for kind in repositories(features)
        }

    def dispatch(self, shards: Collection[int] = ALL_SHARDS, wait_ms: int | None = None) -> int:
        """Handle one batch. Returns the most entries that it had of any one shard."""
        if not (found := self._outbox.read(shards, wait_ms)):
            return 0
        for shard in found:
            self._outbox.await_replicas(shard)
        entries = [entry for some in found.values() for entry in some]
        wanted = {
            name: [e for e in entries if self._followers.wants(follower, e.history.kind, e.types)]
            for name, follower in self._followers.named.items()
        }
        aside = self._outbox.which_set_aside(
            {(name, entry.history) for name, some in wanted.items() for entry in some}
        )
        commits_of = cache(self._commits_of)  # So each entry is decrypted once.
        for name, some in wanted.items():
            if waiting := [entry for entry in some if (name, entry.history) in aside]:
                self._set_aside(name, waiting)
            if ready := [entry for entry in some if (name, entry.history) not in aside]:
                self._hand_over(self._followers.named[name], ready, commits_of)
        self._outbox.trim({shard: some[-1] for shard, some in found.items()})
        return max(map(len, found.values()))

    def retry(self, shards: Collection[int] = ALL_SHARDS) -> bool:
        """Retry a few set-aside histories whose time has come. Returns whether there were any."""
        due = self._outbox.due_retries(shards)
        # A later release may have followers that this one lacks.
        known = [each for each in due if each.follower in self._followers.named]
        for each in known[:_RETRIES_A_STEP]:
            follower = self._followers.named[each.follower]
            if error := self._attempt(follower, partial(self._commits_owed, each)):
                self.report_failure(follower, each.history, error)
            self._outbox.end_retry(each, failed=error is not None)
        return bool(known)

    def report_failure(self, follower: Follower, history: History, error: Exception) -> None:
        about = {"follower": follower.name, history.kind: history.id}
        if isinstance(error, QuarantinedError):
            return  # The operator knows.
        if isinstance(error, (*UNREADABLE, ProblemError)):
            _log.error("history_set_aside", **about, finding=str(error))
        else:
            _log.error("history_set_aside", **about, exc_info=error)

    def _hand_over(
        self,
        follower: Follower,
        entries: Sequence[OutboxEntry],
        commits_of: Callable[[OutboxEntry], list[Commit]],
    ) -> None:
        """If the follower fails on the batch, give it each history alone to find the cause."""
        error = self._attempt(follower, lambda: (c for e in entries for c in commits_of(e)))
        if error is None:
            return
        by_history: dict[History, list[OutboxEntry]] = {}
        for entry in entries:
            by_history.setdefault(entry.history, []).append(entry)
        if len(by_history) == 1:
            self._set_aside(follower.name, entries)
            self.report_failure(follower, entries[0].history, error)
        else:
            for own in by_history.values():
                self._hand_over(follower, own, commits_of)

    def _attempt(
        self, follower: Follower, commits: Callable[[], Iterator[Commit]]
    ) -> Exception | None:
        """Returns what the follower raised. Redis's own trouble is no history's, and is raised."""
        types = partial(self._followers.types, follower)
        try:
            if given := [c for c in commits() if not types(c.format.kind).isdisjoint(c.types)]:
                FOLLOWED_COMMITS.labels(follower.name).inc(len(given))
                self._parts.bind(follower.run)(given)
        except Exception as error:
            # A plain ResponseError is about one command, such as one on a key of the wrong type.
            if isinstance(error, redis.RedisError) and type(error) is not redis.ResponseError:
                raise
            return error
        return None

    def _set_aside(self, follower: str, entries: Sequence[OutboxEntry]) -> None:
        earliest = {entry.history: entry.after for entry in reversed(entries)}
        self._outbox.set_aside(follower, earliest, failed=True)

    def _commits_of(self, entry: OutboxEntry) -> list[Commit]:
        """From the copy, or from the history if it was imported or the copy is damaged."""
        (kind, id), seq = entry.history, entry.copy.seq
        streams = self._streams[kind]
        if entry.copy.body:
            with suppress(TamperedError):
                return [streams.unpack(id, entry.copy)]
            _log.error("outbox_entry_damaged", **{kind: id}, seq=seq)
        return list(streams.commits(id, min(seq, streams.last_seq(id)), entry.after))

    def _commits_owed(self, owed: SetAside) -> Iterator[Commit]:
        kind, id = owed.history
        last = self._streams[kind].last_seq(id)
        self._outbox.await_replicas(layout.shard_of(id))
        return self._streams[kind].commits(id, last, owed.after)
