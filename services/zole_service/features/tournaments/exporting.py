"""A tournament's export: its own signed history, and then each of its tables'."""

from collections.abc import Iterator
from dataclasses import dataclass

from zole.codec import Json
from zole.tournaments.tables import table_id
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.exporting import export_lines
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments


@dataclass(frozen=True)
class ExportEnv:
    tournaments: Tournaments
    audit: AuditEnv


def tournament_lines(env: ExportEnv, loaded: LoadedTournament) -> Iterator[Json]:
    """The lot's seed stays sealed until the lot is drawn, and each table's live cards as usual."""
    for record in env.tournaments.streams.records(loaded.id, loaded.head.seq):
        yield record.line(unseal=loaded.state.status != "open")
    ids = (
        table_id(loaded.id, round.number, number)
        for round in loaded.state.rounds
        for number in range(1, len(round.tables) + 1)
    )
    for table in env.audit.tables.load_readable(ids):
        yield from export_lines(env.audit, table)
