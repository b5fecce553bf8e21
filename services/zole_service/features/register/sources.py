"""How a feature has its aggregate's events entered in the register.

A draft is an entry that still lacks its index, time of booking and salt. To have drafts made, put a
`Source` in the feature's module `register_entries`:

    def _entries(_: Tournaments, tournament_id: str, event: RoundFinished) -> Iterator[Json]:
        yield {"type": "round_finished", "round": event.round}

    ENTRIES = Source(TOURNAMENTS, frozenset({"round_finished"}), _entries)

Read the register through the part `Register`, and its entries with the functions of `entries.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from zole.codec import Json
from zole.instants import format_instant
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.archived_streams import ArchivedStreams
from zole_service.eventstore.envelope import Commit, History
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.features.register.entries import Origin
from zole_service.parts import Parts


class Source(NamedTuple):
    """`entries(env, id, event)` gives the entries, if any, for an event of one of the `types`.

    Each has a `type` and its own fields: integers, ids and fixed words, never a person's words. The
    register adds `index`, `booked_at`, `salt`, `source`, the id under the aggregate's kind, and the
    event's `seq`, `head` and `at`. An entry is found by player if it has `player` and `chips`, or a
    list of such objects in `players`.

    It must give the same entries whenever it is asked, since audits ask again. Each event is
    entered once, in its history's order, older ones and imported ones too. An aggregate has at most
    one source.
    """

    aggregate: Aggregate[Any, Any]
    types: frozenset[str]
    entries: Callable[[Any, str, Any], Iterable[Json]]


def declared_sources(features: Features) -> list[Source]:
    return features.collect("register_sources", Source)


class Drafter:
    """Reads the histories of one kind. It gives the drafts of one event together, in a list."""

    def __init__(self, parts: Parts, source: Source, streams: ArchivedStreams) -> None:
        self._types, self._streams = source.types, streams
        self._entries = parts.bind(source.entries)

    def ids(self) -> Iterable[str]:
        return self._streams.ids()

    def drafts(self, id: str, after: int = 0) -> Iterator[list[Json]]:
        """For each event after that `seq`, up to the history's end, that has any."""
        return self.drafts_of(self._streams.commits(id, self._streams.last_seq(id), after), after)

    def drafts_of(self, commits: Iterable[Commit], after: int) -> Iterator[list[Json]]:
        for commit in commits:
            if commit.head.seq <= after or self._types.isdisjoint(commit.types):
                continue
            history, at = History(commit.format.kind, commit.id), format_instant(commit.head.at)
            for record in commit.records():
                if record.seq > after and record.content.type in self._types:
                    origin = Origin(history, record.seq, record.hash).as_fields() | {"at": at}
                    if drafts := [own | origin for own in self._entries(commit.id, record.event())]:
                        yield drafts
            after = commit.head.seq


class Sources:
    """The drafter of each kind of history that the register follows."""

    def __init__(self, parts: Parts, features: Features) -> None:
        repository_of = {each.aggregate: each for each in repositories(features)}
        self.all = {
            source.aggregate.keys.kind: Drafter(
                parts, source, parts.get(repository_of[source.aggregate]).streams
            )
            for source in declared_sources(features)
        }
