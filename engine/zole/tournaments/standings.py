"""The order of a tournament's entrants, and each one's result in each round."""

from itertools import pairwise
from typing import Literal, NamedTuple

from zole.tournaments.scoring import match_points
from zole.tournaments.state import Round, Tournament

TieBreak = Literal["points", "latest_round", "lot"]


class Totals(NamedTuple):
    """What one entrant has over all rounds, less their penalties."""

    entrant: str
    match_points: int
    points: int


class Result(NamedTuple):
    """What one entrant got in one round."""

    table: int
    match_points: int
    points: int


def round_results(tournament: Tournament, round: Round) -> dict[str, Result]:
    """By entrant. An unfinished table counts as it stands, once it has finished a deal."""
    results, scale = {}, tournament.regulations.match_points
    disqualified = tournament.disqualified_in(round.number)
    for number, table in enumerate(round.tables, start=1):
        if table.result is not None:
            scores = zip(table.result.match_points, table.result.points, strict=True)
        elif table.so_far is not None:
            scores = zip(match_points(table.so_far.points, scale), table.so_far.points, strict=True)
        else:
            continue
        for entrant, (won, points) in zip(table.entrants, scores, strict=True):
            results[entrant] = Result(number, 0 if entrant in disqualified else won, points)
    return results


def penalties(tournament: Tournament) -> dict[str, tuple[int, int]]:
    """The match points and the points that are taken off each entrant's totals."""
    taken = dict.fromkeys((entrant.id for entrant in tournament.entrants), (0, 0))
    for ruling in tournament.rulings_in_force:
        won, points = taken[ruling.entrant]
        taken[ruling.entrant] = won + ruling.match_points, points + ruling.points
    return taken


def standings(tournament: Tournament) -> list[Totals]:
    """Best first: by match points, then points, then the same in the latest round, then the lot."""
    totals = {id: (-won, -points) for id, (won, points) in penalties(tournament).items()}
    latest: dict[str, Result] = {}
    for round in tournament.rounds:
        results = round_results(tournament, round)
        latest = results or latest
        for entrant, result in results.items():
            won, points = totals[entrant]
            totals[entrant] = won + result.match_points, points + result.points

    def strength(entrant: str) -> tuple[int, ...]:
        return *totals[entrant], *(latest[entrant][1:] if entrant in latest else (0, 0))

    # The entrants are kept in the order of the lot, and a sort leaves equals as they were.
    return [Totals(e, *totals[e]) for e in sorted(totals, key=strength, reverse=True)]


def tie_breaks(tournament: Tournament) -> dict[str, TieBreak]:
    """What puts each entrant ahead of the next, where the two have the same match points."""
    results = (round_results(tournament, round) for round in reversed(tournament.rounds))
    latest = next(filter(None, results), None)
    if latest is None:
        return {}
    scores = {entrant: result[1:] for entrant, result in latest.items()}

    def between(ahead: Totals, behind: Totals) -> TieBreak:
        if ahead.points != behind.points:
            return "points"
        is_level = scores.get(ahead.entrant, (0, 0)) == scores.get(behind.entrant, (0, 0))
        return "lot" if is_level else "latest_round"

    return {
        ahead.entrant: between(ahead, behind)
        for ahead, behind in pairwise(standings(tournament))
        if ahead.match_points == behind.match_points
    }
