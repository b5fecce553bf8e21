"""Telling each entrant their table when a round starts, and when they will play no more."""

from dataclasses import dataclass

from zole.tournaments import events as e
from zole_service.eventstore.envelope import Commit
from zole_service.features.messages.notice_types import (
    RemovedFromTournament,
    RoundStarted,
    TournamentCancelled,
)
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


def announce_endings(env: AnnouncingEnv, commits: list[Commit]) -> None:
    """A bot or a hall's entrant is no player, and so is sent nothing."""
    for commit in commits:
        for _, event in commit.events():
            if isinstance(event, e.EntrantRemoved):
                removed = RemovedFromTournament(None, commit.id)
                env.notices.send(PlayerId(event.entrant), removed, commit.head.hash)
            elif isinstance(event, e.TournamentCancelled):
                cancelled = TournamentCancelled(None, commit.id)
                env.notices.send_all(
                    [
                        Addressed(PlayerId(entrant.id), cancelled, commit.id)
                        for loaded in env.tournaments.load_readable([commit.id])
                        for entrant in loaded.state.entrants
                        if entrant.status != "removed"
                    ]
                )
