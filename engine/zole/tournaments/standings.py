"""The order of a tournament's entrants, and each one's result in each round."""

from typing import NamedTuple

from zole.tournaments.scoring import match_points
from zole.tournaments.state import Round, Tournament


class Standing(NamedTuple):
    """An entrant's totals. A list of these is in order of rank."""

    entrant: str
    match_points: int
    points: int


class Result(NamedTuple):
    """What one entrant got in one round."""

    table: int
    match_points: int
    points: int


def round_results(round: Round) -> dict[str, Result]:
    """By entrant. An unfinished table counts as it stands, once it has finished a deal."""
    results = {}
    for number, table in enumerate(round.tables, start=1):
        if table.result is not None:
            scores = zip(table.result.match_points, table.result.points, strict=True)
        elif table.so_far is not None:
            scores = zip(match_points(table.so_far.points), table.so_far.points, strict=True)
        else:
            continue
        for entrant, score in zip(table.entrants, scores, strict=True):
            results[entrant] = Result(number, *score)
    return results


def standings(tournament: Tournament) -> list[Standing]:
    """Best first: by match points, then points, then the same in the latest round, then the lot."""
    totals = dict.fromkeys((entrant.id for entrant in tournament.entrants), (0, 0))
    latest: dict[str, Result] = {}
    for round in tournament.rounds:
        results = round_results(round)
        latest = results or latest
        for entrant, result in results.items():
            won, points = totals[entrant]
            totals[entrant] = won + result.match_points, points + result.points

    def strength(entrant: str) -> tuple[int, ...]:
        return *totals[entrant], *(latest[entrant][1:] if entrant in latest else (0, 0))

    # The entrants are kept in the order of the lot, and a sort leaves equals as they were.
    return [Standing(e, *totals[e]) for e in sorted(totals, key=strength, reverse=True)]
