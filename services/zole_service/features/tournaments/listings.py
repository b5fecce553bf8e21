"""The lists that a tournament is on."""

from zole.instants import Instant
from zole.tournaments import Tournament
from zole.tournaments.terms import Status


def every(status: Status) -> str:
    """All tournaments of a status, private ones too."""
    return f"all:{status}"


def public(status: Status) -> str:
    return f"public:{status}"


def tournaments_of(player: str) -> str:
    """Those that a player organises or has entered."""
    return f"of:{player}"


def lists_of(tournament: Tournament) -> dict[str, Instant]:
    """Each list, with the time that orders it, which is that of the creation."""
    players = [entrant.id for entrant in tournament.entrants if entrant.bot is None]
    if tournament.organiser.kind == "player":
        players.append(str(tournament.organiser.id))
    names = [every(tournament.status), *map(tournaments_of, players)]
    if not tournament.regulations.private:
        names.append(public(tournament.status))
    return dict.fromkeys(names, tournament.created_at)
