"""Telling each entrant their table when a round starts."""

from dataclasses import dataclass

from zole_service.eventstore.envelope import Commit
from zole_service.features.messages.notice_types import RoundStarted
from zole_service.features.messages.notices import Addressed, Notices
from zole_service.features.tournaments.repository import Tournaments
from zole_service.features.tournaments.views import tables_by_entrant
from zole_service.http.callers import PlayerId


@dataclass(frozen=True)
class AnnouncingEnv:
    tournaments: Tournaments
    notices: Notices


def announce_rounds(env: AnnouncingEnv, commits: list[Commit]) -> None:
    """Someone who was left out for being absent is told too, with no table, so they can return."""
    for commit in commits:
        for loaded in env.tournaments.load_readable([commit.id]):
            if loaded.state.is_hall:
                continue
            round, tables = loaded.state.running_round, tables_by_entrant(loaded)
            if round is None or all(event.round != round.number for _, event in commit.events()):
                continue  # It is over already.
            env.notices.send_all(
                [
                    Addressed(
                        PlayerId(entrant.id),
                        RoundStarted(tables.get(entrant.id), loaded.id, round.number),
                        commit.head.hash,
                    )
                    for entrant in loaded.state.entrants
                    if entrant.bot is None and (entrant.id in tables or entrant.status == "absent")
                ]
            )
