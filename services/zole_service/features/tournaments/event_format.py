"""How the events of a tournament are written into its history."""

from zole.tournaments import events as e
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole_service.eventstore.envelope import EventFormat

TOURNAMENT_EVENTS = EventFormat(
    "tournament",
    TOURNAMENT_CODEC.encode,
    TOURNAMENT_CODEC.decode,
    signed=(e.TournamentStarted, e.RoundFinished, e.TournamentFinished, e.TournamentCancelled),
)
