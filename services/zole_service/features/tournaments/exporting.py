"""A tournament's exports: its signed history with its tables', and a club's protocol as CSV."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from zole.codec import Json
from zole.tournaments import Tournament
from zole.tournaments.standings import round_results
from zole.tournaments.tables import table_id
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import export_lines
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.features.tournaments.views import started_rounds
from zole_service.text.printable import as_csv

_A_ROUND = ("table", "points", "match_points")


@dataclass(frozen=True)
class ExportEnv:
    tournaments: Tournaments
    audit: AuditEnv


def tournament_lines(env: ExportEnv, loaded: LoadedTournament) -> Iterator[Json]:
    """The lot's seed stays sealed until the lot is drawn, and each table's live cards as usual."""
    for record in env.tournaments.streams.records(loaded.id, loaded.head.seq):
        yield record.line(unseal=loaded.state.status != "open")
    if loaded.state.is_hall:
        return
    ids = (
        table_id(loaded.id, round.number, number)
        for round in loaded.state.rounds
        for number in range(1, len(round.tables) + 1)
    )
    for table in env.audit.tables.load_readable(ids):
        yield from export_lines(env.audit, table)


def protocol_csv(tournament: Tournament, standings: list[Json], separator: str) -> Iterator[bytes]:
    rounds = started_rounds(tournament)
    header = ["rank", "player", "name"]
    header += [f"round_{round.number}_{name}" for round in rounds for name in _A_ROUND]
    totals = ["points", "match_points", "prize", "status"]
    if tournament.is_hall:
        totals += ["number", "club"]
    if tournament.is_hall or tournament.rulings:
        totals += ["penalty_points", "penalty_match_points"]

    cells: dict[tuple[int, str], tuple[int | None, ...]] = {}
    for round in rounds:
        for number, table in enumerate(round.tables, start=1):
            cells |= {(round.number, entrant): (number, None, None) for entrant in table.entrants}
        for entrant, result in round_results(tournament, round).items():
            cells[round.number, entrant] = result.table, result.points, result.match_points

    def row(standing: Json) -> list[object]:
        name = f"{standing['bot']} bot" if standing["bot"] else standing["name"] or ""
        played = (cells.get((round.number, standing["player"]), (None,) * 3) for round in rounds)
        ending = (standing[column] for column in totals)
        return [standing["rank"], standing["player"], name, *chain(*played), *ending]

    return as_csv(header + totals, map(row, standings), separator)
