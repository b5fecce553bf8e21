"""Score sheets as JSON."""

from zole import sight
from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.score_sheet import Line, debts
from zole_service.features.results.sheets import sheet_lines
from zole_service.features.tables.repository import Loaded
from zole_service.http.paging import page_of


def present_sheet(env: ResultsEnv, loaded: Loaded, after: int, limit: int) -> Json:
    table, lines = loaded.table, sheet_lines(env, loaded, after, limit + 1)
    page = page_of(enumerate(lines, start=after + 1), limit, lambda numbered: numbered[0])
    view = env.views.with_context(loaded, sight.view(table))
    owed = [
        debt._asdict() | {"chips": debt.points * table.rules.stake * table.counts}
        for debt in debts(table.scores)
    ]
    return {
        "table": loaded.id,
        "version": loaded.head.seq,
        "status": table.status,
        "stake": table.rules.stake,
        "counts": table.counts,
        "seats": view["seats"],
        "lines": [_line(*numbered) for numbered in page.items],
        "totals": table.scores,
        "pules": view["pules"],
        "closing_parts": view["closing_parts"],
        "debts": owed if table.status == "closed" else None,
        "next": page.next,
    }


def _line(number: int, line: Line) -> Json:
    written = {"at": format_instant(line.at), "pules": line.pules._asdict()}
    return {"line": number} | line._asdict() | written
