"""Checking a tournament's own history: its chain, its signatures and its rules."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from zole.codec import EncodedEvent
from zole.errors import InvalidError, ZoleError
from zole.tournaments import Tournament, decide, evolve
from zole.tournaments import events as e
from zole.tournaments.causes import command_behind
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole_service.eventstore.envelope import GENESIS, Commit, Content, Head
from zole_service.features.audit.chain import Link, LinkFormat, check_link, open_secret
from zole_service.features.audit.judging import difference
from zole_service.features.audit.reading import Line
from zole_service.features.audit.reports import UnsoundError
from zole_service.features.audit.signatures import SignatureCheck
from zole_service.features.audit.trust import Trust
from zole_service.features.tournaments.event_format import TOURNAMENT_EVENTS


def _read_event(content: Content, sealed: Any) -> e.Event:
    name, version, data, opened, _ = content
    event = TOURNAMENT_CODEC.decode(EncodedEvent(name, version, data, open_secret(opened, sealed)))
    if bool(event.sealed) != (sealed is not None):
        raise InvalidError("malformed_event", f"{name} has the wrong sealed part")
    return event


_LINKS = LinkFormat.of(TOURNAMENT_EVENTS, _read_event)


class HistoryCheck:
    """One tournament's history, as far as it has been read. Its methods raise `UnsoundError`."""

    def __init__(self, tournament_id: str, trust: Trust) -> None:
        self.id = tournament_id
        self.head = Head()
        self.signatures = SignatureCheck(tournament_id, trust)
        self.commits: list[Commit] = []
        self._links: list[Link] = []

    def take(self, line: Line) -> object:
        """Check the next line's place in the chain, and return its event."""
        link = check_link(line, self.id, self.head, _LINKS)
        self.signatures.check(link)
        self._links.append(link)
        self.head = link.head
        return link.event

    def judge(self) -> Iterator[tuple[list[Link], Tournament | None, Tournament]]:
        """Each command's events, with the states before and after, once the rules agree."""
        state: Tournament | None = None
        for run in _runs(self._links):
            while run:
                before, count = state, len(_decide_again(state, run))
                links, run = run[:count], run[count:]
                for link in links:
                    state = evolve(state, link.event, link.head.at)
                assert state is not None
                prev, last = self.commits[-1].head.hash if self.commits else GENESIS, links[-1]
                contents = [link.content for link in links]
                self.commits.append(
                    Commit(TOURNAMENT_EVENTS, self.id, prev, last.head, last.by, contents)
                )
                yield links, before, state


def _runs(links: list[Link]) -> Iterator[list[Link]]:
    """The events that share a sender and a time. They are of one command, or of several."""
    return (list(run) for _, run in groupby(links, key=lambda link: (link.by, link.head.at)))


def _decide_again(state: Tournament | None, run: list[Link]) -> list[e.Event]:
    first = run[0]
    try:
        command = command_behind(state, [link.event for link in run], first.by, first.head.at)
        decided = decide(state, command)
    except ZoleError as refusal:
        reason = f"the rules refuse this {first.content.type} ({refusal.code}): {refusal.detail}"
        raise UnsoundError(first.head.seq, reason.rstrip(".")) from None
    except (LookupError, ValueError):
        raise UnsoundError(first.head.seq, "no valid command causes this event") from None
    if not decided:
        raise UnsoundError(first.head.seq, f"nothing called for {first.content.type} here")
    for link, due in zip(run, decided, strict=False):
        if link.event != due:
            found, wanted = map(TOURNAMENT_CODEC.encode, (link.event, due))
            raise UnsoundError(link.head.seq, difference(found, wanted, "the rules"))
    if len(run) < len(decided):
        missing = TOURNAMENT_CODEC.encode(decided[len(run)]).type
        raise UnsoundError(run[-1].head.seq + 1, f"the rules call for {missing} here")
    return decided
