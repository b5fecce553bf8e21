"""The notices that a tournament sends. A bot, or someone with no account, is sent nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from zole.terms import Actor
from zole.tournaments import events as e
from zole_service.eventstore.envelope import Commit
from zole_service.features.messages import notice_types as n
from zole_service.features.messages.notices import Addressed, Notices
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.features.tournaments.views import tables_by_entrant
from zole_service.http.callers import PlayerId

ANNOUNCED = frozenset(
    {
        "round_started",
        "entrant_removed",
        "tournament_cancelled",
        "ruling_made",
        "ruling_revoked",
        "assistant_added",
    }
)


@dataclass(frozen=True)
class AnnouncingEnv:
    tournaments: Tournaments
    notices: Notices


def announce(env: AnnouncingEnv, commits: list[Commit]) -> None:
    """No notice is sent twice, even to an assistant who is removed and named again."""
    env.notices.send_all(
        [
            Addressed(PlayerId(player), notice, repr(notice))
            for commit in commits
            for loaded in env.tournaments.load_readable([commit.id])
            for _, event in commit.events(ANNOUNCED)
            for player, notice in _notices(loaded, event, commit.by)
        ]
    )


def _notices(loaded: LoadedTournament, event: e.Event, by: Actor) -> Iterator[tuple[str, n.Notice]]:
    id, tournament = loaded.id, loaded.state
    running = None if tournament.is_hall else tournament.running_round
    match event:
        case e.RoundStarted(round) if running and running.number == round:
            tables = tables_by_entrant(loaded)
            for entrant in tournament.entrants:
                # Someone who was left out for being absent is told too, so that they can return.
                if entrant.id in tables or entrant.status == "absent":
                    yield entrant.id, n.RoundStarted(tables.get(entrant.id), id, round)
        case e.EntrantRemoved(removed):
            yield removed, n.RemovedFromTournament(None, id)
        case e.TournamentCancelled():
            for entrant in tournament.entrants:
                if entrant.status != "removed":
                    yield entrant.id, n.TournamentCancelled(None, id)
        case e.RulingMade():
            yield event.entrant, n.RulingMade(None, id, event.number, event.kind)
        case e.RulingRevoked(number):
            yield tournament.rulings[number - 1].made.entrant, n.RulingRevoked(None, id, number)
        case e.AssistantAdded(player) if player in tournament.assistants:
            yield player, n.AssistantAdded(None, id, str(by.id))
