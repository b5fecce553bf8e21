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
    """Those that a player organises, assists at or has entered."""
    return f"of:{player}"


def halls_of(entrant: str) -> str:
    """Those that a secretary entered someone in. The id may be a player's, from an online stage."""
    return f"hall:{entrant}"


def stages_of(season: str) -> str:
    return f"season:{season}"


def lists_of(tournament: Tournament) -> dict[str, Instant]:
    """Each list, with the time that orders it, which is that of the creation."""
    if tournament.is_hall:
        # Former assistants stay listed, so that their erasure finds the notes that they wrote.
        authors = {sheet.by for sheet in tournament.sheets if sheet.by.kind == "player"}
        players = [*tournament.assistants, *sorted(str(author.id) for author in authors)]
    else:
        players = [entrant.id for entrant in tournament.entrants if entrant.bot is None]
    if tournament.organiser.kind == "player":
        players.append(str(tournament.organiser.id))
    names = [every(tournament.status), *map(tournaments_of, players)]
    if tournament.is_hall:
        names += [halls_of(entrant.id) for entrant in tournament.entrants]
    if season := tournament.regulations.season:
        names.append(stages_of(season))
    if not tournament.regulations.private:
        names.append(public(tournament.status))
    return dict.fromkeys(names, tournament.created_at)
