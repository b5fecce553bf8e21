"""How a tournament's events are written. It is apart so that verifying a file loads no Redis."""

from zole.tournaments import events as e
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole_service.eventstore.envelope import EventFormat

TOURNAMENT_EVENTS = EventFormat(
    "tournament",
    TOURNAMENT_CODEC.encode,
    TOURNAMENT_CODEC.decode,
    signed=(e.TournamentStarted, e.RoundFinished, e.TournamentFinished, e.TournamentCancelled),
)
