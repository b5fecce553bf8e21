"""Tags: the index by which single events of a long history are found without reading the rest.

A history's tags are one sorted set of `tag|seq`. The append writes them with their events, so a
command that was decided after a look at them is stored only if they are still the same.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.streams import Streams
from zole_service.redis.protocol import Client
from zole_service.redis.scanning import sorted_pages

_BATCH = 256


class Tagged(NamedTuple):
    """An event that was found by a tag."""

    tag: str
    seq: int
    event: Any
    commit: Commit


class Tags:
    """Reads, checks and rebuilds the tags of one kind of aggregate."""

    def __init__(self, client: Client, aggregate: Aggregate[Any, Any], streams: Streams) -> None:
        self._client, self._aggregate, self._streams = client, aggregate, streams
        self._key = aggregate.keys.tags

    def members(self, events: Iterable[tuple[int, Any]], commit: Commit) -> list[str]:
        tags_of, at = self._aggregate.tags, commit.head.at
        return [_member(tag, seq) for seq, event in events for tag in tags_of(event, at)]

    def find(
        self, id: str, tag: str, after: str = "", *, newest_first: bool = False, page: int = _BATCH
    ) -> Iterator[Tagged]:
        """The events that have this tag, or one that begins with it and a `|`, in order.

        `after` is the rest of a tag, or a `position`. The events from just past it are given.
        """
        # "}" is the character after "|", so these two enclose the tag.
        start, stop = f"[{tag}|", f"({tag}}}"
        if newest_first:
            start, stop = f"({tag}|{after}" if after else stop, start
        elif after:
            start = f"({tag}|{after}}}"
        key = self._key(id)
        for members in sorted_pages(self._client, key, start, stop, page, desc=newest_first):
            yield from self._events(id, members)

    def find_each(self, id: str, tags: Iterable[str], counted: str) -> tuple[list[Tagged], int]:
        """The events that have any of these tags, and how many have the tag `counted`."""
        ranges = [("ZRANGE", self._key(id), f"[{tag}|", f"({tag}}}", "BYLEX") for tag in tags]
        counting = "ZLEXCOUNT", self._key(id), f"[{counted}|", f"({counted}}}"
        count, *found = self._client.execute_many([counting, *ranges])
        return self._events(id, [member for members in found for member in members]), count

    def differences(self, id: str) -> tuple[set[str], set[str]]:
        """The members that the history's tags lack, and those that no event accounts for."""
        # In this order, so that an append meanwhile shows as neither.
        before, stored = self._streams.last_seq(id), self._stored(id)
        commits = self._streams.commits(id, self._streams.last_seq(id))
        right = {m for commit in commits for m in self.members(commit.events(), commit)}
        return {member for member in right - stored if seq_of(member) <= before}, stored - right

    def rebuild(self, id: str) -> None:
        missing, strays = map(iter, self.differences(id))
        while batch := list(islice(missing, _BATCH)):
            self._client.zadd(self._key(id), dict.fromkeys(batch, 0))
        while batch := list(islice(strays, _BATCH)):
            self._client.zrem(self._key(id), *(m.encode(errors="surrogateescape") for m in batch))

    def _stored(self, id: str) -> set[str]:
        members = self._client.zscan_iter(self._key(id), count=_BATCH)
        return {member.decode(errors="surrogateescape") for member, _ in members}

    def _events(self, id: str, stored: list[bytes]) -> list[Tagged]:
        """The index has no MAC, so each event must really have its tag."""
        members = [member.decode(errors="replace") for member in stored]
        found = []
        for member, commit in zip(
            members, self._streams.commits_with(id, [*map(seq_of, members)]), strict=True
        ):
            seq = seq_of(member)
            event = commit and commit.event(seq)
            if commit is None or member not in self.members([(seq, event)], commit):
                finding = "its index names an event that it does not have: run `zole rebuild`"
                raise TamperedError(self._aggregate.keys.kind, id, seq, finding)
            found.append(Tagged(member.rpartition("|")[0], seq, event, commit))
        return found


def position(seq: int) -> str:
    """An event's place among those of one tag."""
    return f"{seq:015}"


def _member(tag: str, seq: int) -> str:
    return f"{tag}|{position(seq)}"


def seq_of(member: str) -> int:
    """The event that a member of the index names, or 0."""
    number = member.rpartition("|")[2]
    return int(number) if number.isascii() and number.isdigit() and len(number) == 15 else 0
