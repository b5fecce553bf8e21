"""Turning histories into drafts: entries that still lack their index, time of booking and salt."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from zole.codec import Json
from zole.instants import format_instant
from zole_service.eventstore.archived_streams import ArchivedStreams
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.features.operators.log import CORRECTION, DamagedLogError, OperatorLog
from zole_service.features.register.entries import OPERATOR_LOG
from zole_service.features.register.extension_points import Source, declared_sources
from zole_service.parts import Parts

# One history's trouble, which must not hold up the others.
UNREADABLE_SOURCE = (*UNREADABLE, DamagedLogError)


class Drafter(ABC):
    """Reads the histories of one kind. It gives the drafts of one event together, in a list."""

    @abstractmethod
    def ids(self) -> Iterable[str]: ...

    @abstractmethod
    def drafts(self, id: str, after: int = 0) -> Iterator[list[Json]]:
        """For each event after that `seq`, up to the history's end, that has any."""


class EventDrafter(Drafter):
    def __init__(self, parts: Parts, source: Source, streams: ArchivedStreams) -> None:
        self._types, self._entries, self._streams = (
            source.types,
            parts.bind(source.entries),
            streams,
        )

    def ids(self) -> Iterable[str]:
        return self._streams.ids()

    def drafts(self, id: str, after: int = 0) -> Iterator[list[Json]]:
        return self.drafts_of(self._streams.commits(id, self._streams.last_seq(id), after), after)

    def drafts_of(self, commits: Iterable[Commit], after: int) -> Iterator[list[Json]]:
        for commit in commits:
            if commit.head.seq <= after or self._types.isdisjoint(commit.types):
                continue
            kind, at = commit.format.kind, format_instant(commit.head.at)
            for record in commit.records():
                if record.seq > after and record.content.type in self._types:
                    place = {"seq": record.seq, "head": record.hash, "at": at}
                    origin = {"source": kind, kind: commit.id, **place}
                    if drafts := [own | origin for own in self._entries(commit.id, record.event())]:
                        yield drafts
            after = commit.head.seq


class LogDrafter(Drafter):
    """An operator's own words, and names, stay in the log."""

    def __init__(self, log: OperatorLog) -> None:
        self._log = log

    def ids(self) -> Iterable[str]:
        return [""]

    def drafts(self, id: str, after: int = 0) -> Iterator[list[Json]]:
        for logged in self._log.entries(after):
            if logged.action == CORRECTION and "account" in logged.details:
                continue  # It only asks. The ledger enters the correction, if it is made.
            told = (
                ("table", "player", "chips") if logged.action == CORRECTION else ("table", "player")
            )
            yield [
                {name: logged.details[name] for name in told if name in logged.details}
                | {"type": "operator_acted", "action": logged.action, "operator": logged.by.id}
                | {"source": OPERATOR_LOG, "log_seq": logged.seq, "log_head": logged.hash}
                | {"at": format_instant(logged.at)}
            ]


class Sources:
    """The drafter of each kind of history that the register follows."""

    def __init__(self, parts: Parts, features: Features, log: LogDrafter) -> None:
        repository_of = {each.aggregate: each for each in repositories(features)}
        self.of_events = {
            source.aggregate.keys.kind: EventDrafter(
                parts, source, parts.get(repository_of[source.aggregate]).streams
            )
            for source in declared_sources(features)
        }
        self.all: dict[str, Drafter] = {**self.of_events, OPERATOR_LOG: log}
