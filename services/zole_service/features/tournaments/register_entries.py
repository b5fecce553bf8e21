"""The entries of the register that a tournament's events become."""

from collections.abc import Iterator

from zole.codec import Json
from zole.tournaments import events as e
from zole_service.features.register.sources import Source
from zole_service.features.tournaments.aggregate import TOURNAMENTS
from zole_service.features.tournaments.repository import Tournaments


def _entries(_: Tournaments, tournament_id: str, event: e.Event) -> Iterator[Json]:
    match event:
        case e.TournamentCreated():
            yield {"type": "tournament_opened", "private": event.regulations.private}
        case e.RoundFinished():
            yield {"type": "round_finished", "round": event.round}
        case e.TournamentFinished() | e.TournamentCancelled():
            status = "finished" if isinstance(event, e.TournamentFinished) else "cancelled"
            yield {"type": "tournament_closed", "status": status, "reason": event.reason}


TOURNAMENT_ENTRIES = Source(
    TOURNAMENTS,
    frozenset(
        {"tournament_created", "round_finished", "tournament_finished", "tournament_cancelled"}
    ),
    _entries,
)
