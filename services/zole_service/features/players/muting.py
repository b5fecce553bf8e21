"""A muted player plays on, but can put no words before others: no chat, new name or title."""

from zole.instants import Instant, format_instant, parse_instant
from zole_service.features.players.records import Players
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError

FOR_GOOD = parse_instant("9999-01-01T00:00:00Z")


def refuse_if_muted(players: Players, player: PlayerId, now: Instant) -> None:
    if now < (until := players.muted_until(player)):
        how_long = "" if until == FOR_GOOD else f" until {format_instant(until)}"
        raise ProblemError(403, "player_muted", f"An operator has muted you{how_long}.")
